package dev.bellows.cuda.driver;

import java.util.Set;

/**
 * Why a process gave up its card.
 *
 * @param card its model and UUID, or empty if the fault came before one was chosen
 * @param sticky whether every CUDA call in the process now fails
 * @param kernels those that were queued or running, if one of them may be to blame
 */
public record Fault(String card, String error, boolean sticky, Set<String> kernels) {}
