package dev.ramjet.server.model.collection;

import static dev.ramjet.protocol.codes.PolicyFlag.CREATE_ONLY;
import static dev.ramjet.protocol.codes.PolicyFlag.NO_FAIL;
import static dev.ramjet.protocol.codes.PolicyFlag.PARTIAL;
import static dev.ramjet.protocol.codes.PolicyFlag.UPDATE_ONLY;
import static dev.ramjet.server.model.value.RefusedException.refuseIfAny;

import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.ResultCode;
import dev.ramjet.server.model.collection.Entries.Side;
import dev.ramjet.server.model.value.Arguments;
import dev.ramjet.server.model.value.BinPolicy;
import dev.ramjet.server.model.value.Ints;
import dev.ramjet.server.model.value.Item;
import dev.ramjet.server.model.value.Outcome;
import dev.ramjet.server.model.value.Value;
import dev.ramjet.server.model.value.Workspace;

/** Adds and replaces a map's pairs, as its write flags allow. */
record MapWriter(BinPolicy policy) {
  static final MapWriter PLAIN = new MapWriter(new BinPolicy(0));

  // What becomes of a pair, in the low bits of its place.
  private static final int FATE_BITS = 2;
  private static final int LEFT_OUT = 0;
  private static final int ADDED = 1;
  private static final int REPLACES = 2;

  private static final Refusal KEY_EXISTS =
      new Refusal(ResultCode.ELEMENT_EXISTS, "a create-only op found its key in the map");
  private static final Refusal KEY_NOT_FOUND =
      new Refusal(
          ResultCode.ELEMENT_NOT_FOUND, "an update-only op did not find its key in the map");

  static MapWriter read(Arguments arguments) {
    return new MapWriter(
        new BinPolicy(arguments.flags(CREATE_ONLY | UPDATE_ONLY | NO_FAIL | PARTIAL)));
  }

  static Outcome increment(Entries map, Item key, Amount amount) {
    Workspace space = map.space();
    checkKey(space, key);
    int index = map.find(Side.KEY, key, 0);
    Value sum =
        index < map.count()
            ? amount.addedTo(space.unpack(map.item(Side.VALUE, index)))
            : amount.number();
    return new Outcome(sum, PLAIN.put(map, Entries.ofPair(space, key, space.pack(sum))).changed());
  }

  /** Merges pairs whose keys ascend, as the map's do. */
  Outcome put(Entries map, Entries pairs) {
    Entries.Nesting nesting = map.inside();
    for (int i = 0; i < pairs.count(); i++) {
      checkKey(map.space(), pairs.item(Side.KEY, i));
      nesting.check(map.space(), pairs.item(Side.VALUE, i));
    }
    Ints places = map.space().ints(pairs.count());
    int size = map.count();
    int admitted = 0;
    for (int i = 0; i < pairs.count(); i++) {
      int place = map.countBelow(Side.KEY, pairs.buffer(), pairs.start(i));
      boolean exists =
          place < map.count() && map.compare(Side.KEY, place, pairs.buffer(), pairs.start(i)) == 0;
      int fate = !admits(exists) ? LEFT_OUT : exists ? REPLACES : ADDED;
      places.set(i, place << FATE_BITS | fate);
      admitted += fate == LEFT_OUT ? 0 : 1;
      size += fate == ADDED ? 1 : 0;
    }
    if (admitted < pairs.count() && (admitted == 0 || !policy.has(PARTIAL))) {
      return Outcome.answer(map.count());
    }
    Rewriter rewriter = new Rewriter(map, size, pairs.whole().length());
    int next = 0;
    for (int i = 0; i < pairs.count(); i++) {
      int place = places.get(i) >>> FATE_BITS;
      int fate = places.get(i) - (place << FATE_BITS);
      if (fate != LEFT_OUT) {
        rewriter.keep(next, place).add(pairs, i, i + 1);
        next = fate == REPLACES ? place + 1 : place;
      }
    }
    return new Outcome(new Value.Int(size), rewriter.keep(next, map.count()).finish());
  }

  private boolean admits(boolean keyExists) {
    return keyExists
        ? policy.tolerates(policy.has(CREATE_ONLY), KEY_EXISTS)
        : policy.tolerates(policy.has(UPDATE_ONLY), KEY_NOT_FOUND);
  }

  private static void checkKey(Workspace space, Item key) {
    refuseIfAny(space.validatorFor(1).checkMapKey(key.buffer(), key.offset(), key.length()));
  }
}
