package dev.bellows.kernel.expression;

import static org.objectweb.asm.Opcodes.*;

import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.expression.Expression.Call;
import dev.bellows.kernel.expression.Expression.Constant;
import dev.bellows.kernel.expression.Expression.Input;
import dev.bellows.kernel.expression.Expression.Null;
import dev.bellows.kernel.expression.Expression.Special;
import dev.bellows.kernel.expression.Expression.Text;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

/** Writes the class that {@link KernelProgram} describes. */
final class KernelEmitter {
  // The method's parameters, then its first locals.
  private static final int ROW = 0;
  private static final int END = 1;
  private static final int OUT = 2;
  private static final int OUT_NULLS = 3;
  private static final int CONSTANTS = 4;
  private static final int POOL = 5;
  private static final int VALUES = 6;
  private static final int NULLS = 7;
  private static final int BYTES = 8;
  private static final int ANY_UNFINISHED = 9;
  private static final int NEVER_NULL = -1;

  /** The locals of a node's result. A null flag is a long, 0 or 1; a null's word is 0. */
  private record Value(int word, int nullFlag, int bytes) {
    boolean nullable() {
      return nullFlag != NEVER_NULL;
    }
  }

  /** The locals that hold an input's arrays. */
  private record InputArrays(int values, int nulls, int bytes) {}

  private final KernelProgram program;
  private final boolean careful;
  private final ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
  private final MethodVisitor code;
  private final List<InputArrays> inputs = new ArrayList<>();
  private final List<Integer> constants = new ArrayList<>();
  private final Label unfinished = new Label();
  private boolean canBeUnfinished;
  private int nextLocal = ANY_UNFINISHED + 1;
  private int nextConstant;

  KernelEmitter(KernelProgram program, boolean careful) {
    this.program = program;
    this.careful = careful;
    String name = "dev/bellows/kernel/expression/Kernel";
    writer.visit(V17, ACC_PUBLIC | ACC_FINAL, name, null, "java/lang/Object", null);
    String descriptor = KernelProgram.SIGNATURE.toMethodDescriptorString();
    code =
        writer.visitMethod(ACC_PUBLIC | ACC_STATIC, KernelProgram.METHOD, descriptor, null, null);
  }

  byte[] emit() {
    unpackArguments();
    Label test = new Label();
    Label next = new Label();
    Label done = new Label();
    code.visitLabel(test);
    code.visitVarInsn(ILOAD, ROW);
    code.visitVarInsn(ILOAD, END);
    code.visitJumpInsn(IF_ICMPGE, done);
    writeResult(emit(program.root()));
    if (canBeUnfinished) {
      code.visitJumpInsn(GOTO, next);
      markUnfinished();
    }
    code.visitLabel(next);
    code.visitIincInsn(ROW, 1);
    code.visitJumpInsn(GOTO, test);
    code.visitLabel(done);
    code.visitVarInsn(ILOAD, ANY_UNFINISHED);
    code.visitInsn(IRETURN);
    code.visitMaxs(0, 0);
    return writer.toByteArray();
  }

  private void unpackArguments() {
    code.visitInsn(ICONST_0);
    code.visitVarInsn(ISTORE, ANY_UNFINISHED);
    for (int i = 0; i < program.inputs().size(); i++) {
      boolean hasBytes = program.inputs().get(i).type() == Type.BYTES;
      inputs.add(
          new InputArrays(
              unpack(VALUES, i),
              careful ? unpack(NULLS, i) : NEVER_NULL,
              hasBytes ? unpack(BYTES, i) : POOL));
    }
    for (int i = 0; i < program.constants().length; i++) {
      code.visitVarInsn(ALOAD, CONSTANTS);
      code.visitLdcInsn(i);
      code.visitInsn(LALOAD);
      constants.add(storeNew());
    }
  }

  private int unpack(int arrays, int index) {
    code.visitVarInsn(ALOAD, arrays);
    code.visitLdcInsn(index);
    code.visitInsn(AALOAD);
    code.visitVarInsn(ASTORE, nextLocal);
    return nextLocal++;
  }

  private void writeResult(Value result) {
    element(OUT);
    load(result.word());
    code.visitInsn(LASTORE);
    if (program.writesNulls(careful)) {
      element(OUT_NULLS);
      loadNullFlag(result);
      code.visitInsn(L2I);
      code.visitInsn(BASTORE);
    }
  }

  private void markUnfinished() {
    code.visitLabel(unfinished);
    code.visitInsn(ICONST_1);
    code.visitVarInsn(ISTORE, ANY_UNFINISHED);
    code.visitLdcInsn(Expression.UNFINISHED);
    writeResult(new Value(storeNew(), NEVER_NULL, POOL));
  }

  private Value emit(Expression node) {
    if (node instanceof Input input) {
      return emitInput(input);
    }
    if (node instanceof Constant || node instanceof Text) {
      return new Value(constants.get(nextConstant++), NEVER_NULL, POOL);
    }
    if (node instanceof Null) {
      code.visitInsn(LCONST_0);
      int word = storeNew();
      code.visitInsn(LCONST_1);
      return new Value(word, storeNew(), POOL);
    }
    if (node instanceof Call call) {
      return emitCall(call);
    }
    return switch (((Special) node).form()) {
      case AND -> emitLogic(node, true);
      case OR -> emitLogic(node, false);
      case IS_NULL -> emitIsNull(node);
      case IF -> emitIf(node);
      case COALESCE -> emitCoalesce(node);
    };
  }

  private Value emitInput(Input input) {
    InputArrays arrays = inputs.get(KernelProgram.indexOf(program.inputs(), input));
    element(arrays.values());
    code.visitInsn(LALOAD);
    int word = storeNew();
    if (!careful) {
      return new Value(word, NEVER_NULL, arrays.bytes());
    }
    if (input.type() == Type.WIDE_DECIMAL) {
      leaveIfUnfinished(word);
    }
    element(arrays.nulls());
    code.visitInsn(BALOAD);
    code.visitInsn(I2L);
    return new Value(word, storeNew(), arrays.bytes());
  }

  private Value emitCall(Call call) {
    List<Value> arguments = new ArrayList<>();
    call.children().forEach(child -> arguments.add(emit(child)));
    int nullFlag = anyNull(arguments);
    code.visitInsn(LCONST_0);
    int word = storeNew();
    Label done = new Label();
    if (nullFlag != NEVER_NULL) {
      jump(nullFlag, IFNE, done);
    }
    invoke(call.function(), arguments);
    code.visitVarInsn(LSTORE, word);
    if (call.function().partial()) {
      leaveIfUnfinished(word);
    }
    code.visitLabel(done);
    return new Value(word, nullFlag, arguments.get(0).bytes());
  }

  private void invoke(RowFunction function, List<Value> arguments) {
    int argument = 0;
    for (var parameter : org.objectweb.asm.Type.getArgumentTypes(function.descriptor())) {
      if (parameter.getDescriptor().equals("[B")) {
        code.visitVarInsn(ALOAD, arguments.get(argument).bytes());
        continue;
      }
      load(arguments.get(argument++).word());
      if (parameter.getDescriptor().equals("D")) {
        code.visitMethodInsn(INVOKESTATIC, "java/lang/Double", "longBitsToDouble", "(J)D", false);
      } else if (parameter.getDescriptor().equals("I")) {
        code.visitInsn(L2I);
      }
    }
    code.visitMethodInsn(
        INVOKESTATIC, function.owner(), function.name(), function.descriptor(), false);
    if (function.descriptor().endsWith("D")) {
      code.visitMethodInsn(INVOKESTATIC, "java/lang/Double", "doubleToRawLongBits", "(D)J", false);
    } else if (!function.descriptor().endsWith("J")) {
      code.visitInsn(I2L);
    }
  }

  /** A cheap right operand is always evaluated, since a mispredicted branch costs more. */
  private Value emitLogic(Expression node, boolean isAnd) {
    Value left = emit(node.children().get(0));
    Expression second = node.children().get(1);
    if (!Expressions.isPartial(second)
        && !Expressions.anyMatch(second, part -> part.type() == Type.BYTES)) {
      return combine(left, emit(second), isAnd);
    }
    Value result = newValue(node);
    assign(result, left);
    Label done = new Label();
    jump(isAnd ? notFalse(left) : left.word(), isAnd ? IFEQ : IFNE, done);
    assign(result, combine(left, emit(second), isAnd));
    code.visitLabel(done);
    return result;
  }

  private Value combine(Value left, Value right, boolean isAnd) {
    int operator = isAnd ? LAND : LOR;
    int word = binary(left.word(), right.word(), operator);
    if (!left.nullable() && !right.nullable()) {
      return new Value(word, NEVER_NULL, POOL);
    }
    // The result is null where reading null as true and as false give different answers.
    int optimistic = binary(notFalse(left), notFalse(right), operator);
    return new Value(word, binary(optimistic, word, LXOR), POOL);
  }

  private int notFalse(Value value) {
    return value.nullable() ? binary(value.word(), value.nullFlag(), LOR) : value.word();
  }

  private Value emitIsNull(Expression node) {
    loadNullFlag(emit(node.children().get(0)));
    return new Value(storeNew(), NEVER_NULL, POOL);
  }

  private Value emitIf(Expression node) {
    Value result = newValue(node);
    Label otherwise = new Label();
    Label done = new Label();
    jump(emit(node.children().get(0)).word(), IFEQ, otherwise);
    assign(result, emit(node.children().get(1)));
    code.visitJumpInsn(GOTO, done);
    code.visitLabel(otherwise);
    assign(result, emit(node.children().get(2)));
    code.visitLabel(done);
    return result;
  }

  private Value emitCoalesce(Expression node) {
    Value result = newValue(node);
    Value first = emit(node.children().get(0));
    assign(result, first);
    loadNullFlag(first);
    Label done = new Label();
    jump(storeNew(), IFEQ, done);
    assign(result, emit(node.children().get(1)));
    code.visitLabel(done);
    return result;
  }

  private Value newValue(Expression node) {
    boolean nullable = careful || Expressions.anyMatch(node, part -> part instanceof Null);
    int word = newLong();
    int nullFlag = nullable ? newLong() : NEVER_NULL;
    return new Value(word, nullFlag, node.type() == Type.BYTES ? nextLocal++ : POOL);
  }

  private void assign(Value target, Value source) {
    load(source.word());
    code.visitVarInsn(LSTORE, target.word());
    if (target.nullable()) {
      loadNullFlag(source);
      code.visitVarInsn(LSTORE, target.nullFlag());
    }
    if (target.bytes() != POOL) {
      code.visitVarInsn(ALOAD, source.bytes());
      code.visitVarInsn(ASTORE, target.bytes());
    }
  }

  private int anyNull(List<Value> values) {
    int flag = NEVER_NULL;
    for (Value value : values) {
      if (value.nullable()) {
        flag = flag == NEVER_NULL ? value.nullFlag() : binary(flag, value.nullFlag(), LOR);
      }
    }
    return flag;
  }

  private void leaveIfUnfinished(int word) {
    canBeUnfinished = true;
    load(word);
    code.visitLdcInsn(Expression.UNFINISHED);
    code.visitInsn(LCMP);
    code.visitJumpInsn(IFEQ, unfinished);
  }

  private void jump(int flag, int opcode, Label target) {
    load(flag);
    code.visitInsn(L2I);
    code.visitJumpInsn(opcode, target);
  }

  private int binary(int left, int right, int opcode) {
    load(left);
    load(right);
    code.visitInsn(opcode);
    return storeNew();
  }

  private void loadNullFlag(Value value) {
    if (value.nullable()) {
      load(value.nullFlag());
    } else {
      code.visitInsn(LCONST_0);
    }
  }

  private void element(int array) {
    code.visitVarInsn(ALOAD, array);
    code.visitVarInsn(ILOAD, ROW);
  }

  private void load(int local) {
    code.visitVarInsn(LLOAD, local);
  }

  private int storeNew() {
    int local = newLong();
    code.visitVarInsn(LSTORE, local);
    return local;
  }

  private int newLong() {
    nextLocal += 2;
    return nextLocal - 2;
  }
}
