package dev.bellows.cuda.translate;

import static org.objectweb.asm.Opcodes.*;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The C for each instruction that depends on nothing but its operands, which {@code %s} stands for
 * in the order in which they were pushed. Where C and Java differ, the prelude has a function.
 */
final class Operations {
  private static final Map<Integer, String> VALUES = new HashMap<>();
  private static final Map<Integer, String> STORES = new HashMap<>();
  private static final Map<Integer, String> CONDITIONS = new HashMap<>();

  static {
    put(VALUES, "-1", ICONST_M1);
    put(VALUES, "0", ICONST_0, LCONST_0, FCONST_0, DCONST_0);
    put(VALUES, "1", ICONST_1, LCONST_1, FCONST_1, DCONST_1);
    put(VALUES, "2", ICONST_2, FCONST_2);
    put(VALUES, "3", ICONST_3);
    put(VALUES, "4", ICONST_4);
    put(VALUES, "5", ICONST_5);

    put(VALUES, "add(%s, %s)", IADD, LADD);
    put(VALUES, "subtract(%s, %s)", ISUB, LSUB);
    put(VALUES, "multiply(%s, %s)", IMUL, LMUL);
    put(VALUES, "divide(%s, %s)", IDIV, LDIV);
    put(VALUES, "modulo(%s, %s)", IREM, LREM);
    put(VALUES, "negate(%s)", INEG, LNEG, FNEG, DNEG);
    put(VALUES, "shiftLeft(%s, %s)", ISHL, LSHL);
    put(VALUES, "shiftRight(%s, %s)", ISHR, LSHR);
    put(VALUES, "shiftRightUnsigned(%s, %s)", IUSHR, LUSHR);
    put(VALUES, "%s & %s", IAND, LAND);
    put(VALUES, "%s | %s", IOR, LOR);
    put(VALUES, "%s ^ %s", IXOR, LXOR);

    put(VALUES, "%s + %s", FADD, DADD);
    put(VALUES, "%s - %s", FSUB, DSUB);
    put(VALUES, "%s * %s", FMUL, DMUL);
    put(VALUES, "%s / %s", FDIV, DDIV);
    put(VALUES, "fmodf(%s, %s)", FREM);
    put(VALUES, "fmod(%s, %s)", DREM);

    put(VALUES, "(i8)%s", I2B);
    put(VALUES, "(i16)%s", I2S);
    put(VALUES, "(u16)%s", I2C);
    put(VALUES, "(i32)%s", L2I);
    put(VALUES, "(i64)%s", I2L);
    put(VALUES, "(float)%s", I2F, L2F, D2F);
    put(VALUES, "(double)%s", I2D, L2D, F2D);
    put(VALUES, "saturateToInt(%s)", F2I, D2I);
    put(VALUES, "saturateToLong(%s)", F2L, D2L);
    put(VALUES, "compare(%s, %s, -1)", LCMP, FCMPL, DCMPL);
    put(VALUES, "compare(%s, %s, 1)", FCMPG, DCMPG);

    put(VALUES, "%s.length", ARRAYLENGTH);
    element("i8", BALOAD, BASTORE);
    element("i16", SALOAD, SASTORE);
    element("i32", IALOAD, IASTORE);
    element("i64", LALOAD, LASTORE);
    element("Array", AALOAD, AASTORE);

    branch("==", IFEQ, IF_ICMPEQ);
    branch("!=", IFNE, IF_ICMPNE);
    branch("<", IFLT, IF_ICMPLT);
    branch("<=", IFLE, IF_ICMPLE);
    branch(">", IFGT, IF_ICMPGT);
    branch(">=", IFGE, IF_ICMPGE);
  }

  private Operations() {}

  /** The expression that the instruction pushes. */
  static @Nullable String value(int opcode) {
    return VALUES.get(opcode);
  }

  /** The assignment that the instruction makes to an array. */
  static @Nullable String store(int opcode) {
    return STORES.get(opcode);
  }

  /** When the instruction jumps. */
  static @Nullable String condition(int opcode) {
    return CONDITIONS.get(opcode);
  }

  /** Goes through the bits, since C has no literal for the least integer or for NaN. */
  static String literal(Object constant) {
    if (constant instanceof Integer value) {
      return "(i32)0x%xu".formatted(value);
    }
    if (constant instanceof Long value) {
      return "(i64)0x%xull".formatted(value);
    }
    if (constant instanceof Float value) {
      return "__int_as_float(" + literal(Float.floatToRawIntBits(value)) + ")";
    }
    if (constant instanceof Double value) {
      return "__longlong_as_double(" + literal(Double.doubleToRawLongBits(value)) + ")";
    }
    throw new UntranslatableException("the constant " + constant + " is not a number");
  }

  private static void element(String type, int load, int store) {
    String element = "((" + type + "*)%s.data)[%s]";
    VALUES.put(load, element);
    STORES.put(store, element + " = %s");
  }

  private static void branch(String comparison, int withZero, int withOther) {
    CONDITIONS.put(withZero, "%s " + comparison + " 0");
    CONDITIONS.put(withOther, "%s " + comparison + " %s");
  }

  private static void put(Map<Integer, String> table, String template, int... opcodes) {
    for (int opcode : opcodes) {
      table.put(opcode, template);
    }
  }
}
