package dev.ramjet.storage;

import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.agrona.concurrent.EpochClock;
import org.agrona.concurrent.NanoClock;

/**
 * What a store takes from the world outside it.
 *
 * @param randomIds gives the ids of stores and checkpoints, which clients must not be able to guess
 * @param readers runs blocking work side by side while the store opens
 * @param progress hears how far opening has got
 * @param wakeShards makes every shard poll soon; any thread calls it
 */
public record Environment(
    EpochClock wallClock,
    NanoClock monotonicClock,
    LongSupplier randomIds,
    Executor readers,
    Consumer<String> progress,
    Runnable wakeShards) {}
