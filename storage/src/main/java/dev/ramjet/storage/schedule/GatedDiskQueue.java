package dev.ramjet.storage.schedule;

import dev.ramjet.storage.device.Device;
import dev.ramjet.storage.device.DiskQueue;
import dev.ramjet.storage.support.NativeBuffer;
import java.io.IOException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A disk queue whose reads and writes first pass the gate of a class. */
record GatedDiskQueue(DiskQueue disk, Supplier<DeviceGate> gates) implements DiskQueue {
  @Override
  public int readAlignment(Device device) {
    return disk.readAlignment(device);
  }

  @Override
  public void read(
      Device device, long position, NativeBuffer into, int offset, int length, Completion done) {
    pass(length, ended -> disk.read(device, position, into, offset, length, ended), done);
  }

  @Override
  public void write(
      Device device, long position, NativeBuffer from, int offset, int length, Completion done) {
    pass(length, ended -> disk.write(device, position, from, offset, length, ended), done);
  }

  @Override
  public void offload(BlockingWork work, Completion done) {
    disk.offload(work, done);
  }

  private void pass(int length, Consumer<Completion> start, Completion done) {
    DeviceGate gate = gates.get();
    gate.enter(new Transfer(gate, length, start, done));
  }

  private record Transfer(
      DeviceGate gate, int lengthBytes, Consumer<Completion> start, Completion done)
      implements DeviceGate.Entrant, Completion {
    @Override
    public void onAdmitted() {
      start.accept(this);
    }

    @Override
    public void onComplete(@Nullable IOException failure) {
      gate.leave(this);
      done.onComplete(failure);
    }
  }
}
