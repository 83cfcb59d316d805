package dev.ramjet.server.model.expression;

import static dev.ramjet.server.model.value.RefusedException.refuseIf;
import static dev.ramjet.server.model.value.RefusedException.refuseIfAny;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ramjet.protocol.BinName;
import dev.ramjet.protocol.Op;
import dev.ramjet.protocol.PackReader;
import dev.ramjet.protocol.PackReader.Token;
import dev.ramjet.protocol.Refusal;
import dev.ramjet.protocol.ValueType;
import dev.ramjet.protocol.ValueValidator;
import dev.ramjet.protocol.codes.ExpCode;
import dev.ramjet.server.model.collection.KeySorter;
import dev.ramjet.server.model.regex.PosixRegex;
import dev.ramjet.server.model.value.Item;
import dev.ramjet.server.model.value.RefusedException;
import dev.ramjet.server.model.value.Value;
import dev.ramjet.server.model.value.Workspace;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads a packed expression: a tree of {@code [code, operands...]} in which anything but a list is
 * a literal. It reads each byte once, and trusts none.
 */
final class Parser {
  static final int MAX_DEPTH = 128;
  static final int MAX_NODES = 20_000;

  static final Refusal MALFORMED =
      Refusal.invalid("an expression is cut short, or has an unknown code or the wrong operands");
  private static final Refusal TOO_COMPLEX =
      Refusal.invalid(
          "an expression nests over " + MAX_DEPTH + " deep, or has over " + MAX_NODES + " parts");
  private static final Refusal BAD_VARIABLE =
      Refusal.invalid(
          "an expression uses a variable that it has not defined, or defines one twice");
  private static final Refusal GEOSPATIAL = Refusal.unsupported("geospatial comparisons");

  private static final int HEAP_BYTES_A_NODE = 200;
  private static final int STEPS_TO_PARSE_A_NODE = 500;

  private record Variable(int slot, Type type) {}

  private final Workspace space;
  private final ByteBuf bytes;
  private final PackReader reader = new PackReader();
  private final Map<String, Variable> variables = new HashMap<>();
  private int mostVariables;
  private int nodeCount;
  private int depth;

  /** It keeps the bytes, and sorts the maps in them. */
  Parser(Workspace space, ByteBuf bytes) {
    this.space = space;
    this.bytes = bytes;
    moveTo(0);
  }

  ExpressionCache.WithFlags parseWhole(boolean hasFlags) {
    int items = hasFlags ? listHeader() : 1;
    refuseIf(items > 2, MALFORMED);
    Node root = node();
    long flags = items == 2 ? integer() : 0;
    refuseIf(reader.position() != bytes.writerIndex(), MALFORMED);
    long heapBytes = 2L * bytes.writerIndex() + (long) HEAP_BYTES_A_NODE * nodeCount;
    return new ExpressionCache.WithFlags(
        new Expression(root, nodeCount, mostVariables, heapBytes), flags);
  }

  Node node() {
    count(1);
    if (peek() != Token.LIST) {
      return literal();
    }
    refuseIf(++depth > MAX_DEPTH, TOO_COMPLEX);
    int operands = listHeader() - 1;
    int code = Math.clamp(integer(), -1, Integer.MAX_VALUE);
    Node node = special(code, operands);
    if (node == null) {
      List<Node> nodes = new ArrayList<>();
      for (int i = 0; i < operands; i++) {
        nodes.add(node());
      }
      node = Operators.of(code, nodes);
    }
    depth--;
    return node;
  }

  /** The forms whose operands are not all expressions. */
  private @Nullable Node special(int code, int operands) {
    int expected =
        switch (code) {
          case ExpCode.UNKNOWN -> 0;
          case ExpCode.DIGEST_MODULO,
              ExpCode.KEY,
              ExpCode.BIN_TYPE,
              ExpCode.VARIABLE,
              ExpCode.QUOTE ->
              1;
          case ExpCode.BIN -> 2;
          case ExpCode.REGEX -> 3;
          case ExpCode.CALL -> 4;
          default -> operands;
        };
    refuseIf(operands != expected, MALFORMED);
    return switch (code) {
      case ExpCode.UNKNOWN -> new Node(Type.UNKNOWN, _ -> null);
      case ExpCode.REGEX -> regex();
      case ExpCode.GEO_COMPARE -> throw new RefusedException(GEOSPATIAL);
      case ExpCode.DIGEST_MODULO -> Metadata.digestModulo(integer());
      case ExpCode.KEY -> Metadata.key(Type.ofCode(integer()));
      case ExpCode.BIN -> Metadata.bin(Type.ofCode(integer()), binName());
      case ExpCode.BIN_TYPE -> Metadata.binType(binName());
      case ExpCode.VARIABLE -> variable();
      case ExpCode.LET -> let(operands);
      case ExpCode.QUOTE -> literal().expect(Type.LIST);
      case ExpCode.CALL -> Call.parse(this);
      default -> null;
    };
  }

  private Node literal() {
    // GeoJSON is unpacked into the workspace, so only what points into these bytes may be kept.
    Item item = item();
    Value value = space.unpack(item);
    return new Node(
        Type.of(value),
        value.type() == ValueType.GEOJSON ? scope -> scope.space().unpack(item) : _ -> value);
  }

  private Node regex() {
    int flags = (int) integer();
    PosixRegex regex = new PosixRegex(text(), flags);
    count(regex.size());
    Node text = node().expect(Type.STRING);
    return new Node(
        Type.BOOLEAN,
        scope ->
            text.evaluate(scope) instanceof Value.Bytes found
                ? new Value.Bool(regex.isFoundIn(scope.space(), found))
                : null);
  }

  private Node variable() {
    Variable variable = variables.get(text());
    if (variable == null) {
      throw new RefusedException(BAD_VARIABLE);
    }
    return new Node(variable.type(), scope -> scope.variables().get(variable.slot()));
  }

  /** Definitions are evaluated at once: on demand, a long chain of them would be a deep stack. */
  private Node let(int operands) {
    refuseIf(operands < 3 || operands % 2 == 0, MALFORMED);
    int firstSlot = variables.size();
    List<String> names = new ArrayList<>();
    List<Node> definitions = new ArrayList<>();
    for (int i = 0; i < operands / 2; i++) {
      names.add(text());
      definitions.add(node());
      Variable variable = new Variable(firstSlot + i, definitions.getLast().type());
      refuseIf(variables.put(names.getLast(), variable) != null, BAD_VARIABLE);
    }
    mostVariables = Math.max(mostVariables, variables.size());
    Node body = node();
    names.forEach(variables::remove);
    return new Node(
        body.type(),
        scope -> {
          for (int i = 0; i < definitions.size(); i++) {
            scope.variables().set(firstSlot + i, definitions.get(i).evaluate(scope));
          }
          return body.evaluate(scope);
        });
  }

  private BinName binName() {
    byte[] name = text().getBytes(ISO_8859_1);
    refuseIf(name.length > BinName.MAX_BYTES, MALFORMED);
    ByteBuf op = Unpooled.buffer();
    Op.begin(op, Op.READ, name);
    refuseIf(BinName.check(op, 0) != null, MALFORMED);
    return BinName.of(op, 0);
  }

  void count(int nodes) {
    nodeCount += nodes;
    refuseIf(nodeCount > MAX_NODES, TOO_COMPLEX);
    space.charge((long) STEPS_TO_PARSE_A_NODE * nodes);
  }

  Token peek() {
    int position = reader.position();
    Token token = reader.next();
    moveTo(position);
    return token;
  }

  /** Reads the header of a list that is not empty, and returns its count. */
  int listHeader() {
    refuseIf(reader.next() != Token.LIST || reader.number() == 0, MALFORMED);
    refuseIf(reader.number() > MAX_NODES, TOO_COMPLEX);
    return (int) reader.number();
  }

  long integer() {
    refuseIf(reader.next() != Token.INTEGER, MALFORMED);
    return reader.number();
  }

  /** Reads any packed value as data. */
  Item item() {
    int offset = reader.position();
    ValueValidator validator = space.validatorFor(0);
    refuseIfAny(validator.checkFirstArgument(bytes, offset, bytes.writerIndex() - offset));
    Item item = new Item(bytes, offset, validator.endOfChecked());
    if (validator.metUnsortedMap()) {
      KeySorter.sort(space, bytes, offset);
    }
    moveTo(item.end());
    return item;
  }

  private String text() {
    refuseIf(!reader.nextUntypedText(), MALFORMED);
    return bytes.toString(reader.bytesOffset(), (int) reader.number(), ISO_8859_1);
  }

  private void moveTo(int position) {
    reader.wrap(bytes, position, bytes.writerIndex());
  }
}
