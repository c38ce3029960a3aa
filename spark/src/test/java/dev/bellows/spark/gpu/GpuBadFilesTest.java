package dev.bellows.spark.gpu;

import dev.bellows.spark.BadFilesTest;
import dev.bellows.spark.harness.UsesGpu;

@UsesGpu
class GpuBadFilesTest extends BadFilesTest {}
