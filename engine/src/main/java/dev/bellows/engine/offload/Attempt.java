package dev.bellows.engine.offload;

import dev.bellows.kernel.device.Declined;
import dev.bellows.kernel.device.Device;
import dev.bellows.kernel.device.Reason;
import dev.bellows.kernel.device.Table;
import dev.bellows.kernel.device.Work;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One parcel's trip through a device. Its rows are counted only once all of it has succeeded. */
public final class Attempt {
  private final Device device;
  private final Work work;
  private final List<Runnable> counts = new ArrayList<>();

  /** The table after this many links. */
  record Progress(Table table, int links) {}

  Attempt(Device device, Work work) {
    this.device = device;
    this.work = work;
  }

  public Device device() {
    return device;
  }

  public Work work() {
    return work;
  }

  /** Goes as far as there are kernels for the values that it meets. */
  Progress advance(Parcel parcel, List<Link> links) {
    Progress progress = load(parcel);
    while (progress.links < links.size()) {
      work.keepOnly(progress.table);
      int counted = counts.size();
      try {
        progress = step(progress, links);
      } catch (Declined e) {
        if (e.reason() != Reason.UNSUPPORTED) {
          throw e;
        }
        counts.subList(counted, counts.size()).clear();
        break;
      }
    }
    return progress;
  }

  /** Runs a flow that a stage reads beside its input. */
  Table finish(Parcel parcel, List<Link> links) {
    Progress progress = load(parcel);
    while (progress.links < links.size()) {
      progress = step(progress, links);
    }
    return progress.table;
  }

  void count(Meter meter, long rows) {
    counts.add(() -> meter.count(null, rows));
  }

  void commit() {
    counts.forEach(Runnable::run);
  }

  private Progress load(Parcel parcel) {
    Table table = parcel.load(work);
    counts.add(parcel::onLoaded);
    return new Progress(table, 0);
  }

  private Progress step(Progress from, List<Link> links) {
    Link link = links.get(from.links);
    Optional<ComputeStage> fused = ComputeStage.fusedAt(links, from.links);
    if (fused.isEmpty()) {
      Table result = link.stage().onDevice(this, from.table);
      count(link, from.table.rows(), result.rows());
      return new Progress(result, from.links + 1);
    }
    Work.Groups groups = fused.get().aggregate(this, from.table);
    count(link, from.table.rows(), groups.rowsPassed());
    count(links.get(from.links + 1), groups.rowsPassed(), groups.table().rows());
    return new Progress(groups.table(), from.links + 2);
  }

  private void count(Link link, long taken, long given) {
    count(link.owner().meter, taken);
    counts.add(() -> link.countOutput(given));
  }

  /** The generated kernels that these links will use. */
  static List<Device.Step> steps(List<Link> links, Device device) {
    List<Device.Step> steps = new ArrayList<>();
    for (int i = 0; i < links.size(); ) {
      Optional<ComputeStage> fused = ComputeStage.fusedAt(links, i);
      steps.addAll((fused.isPresent() ? fused.get() : links.get(i).stage()).steps(device));
      i += fused.isPresent() ? 2 : 1;
    }
    return steps;
  }
}
