package dev.molt.spring.internal.intercept;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.FieldVisitor;
import org.springframework.asm.Handle;
import org.springframework.asm.Label;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.Opcodes;
import org.springframework.asm.SpringAsmInfo;
import org.springframework.asm.Type;
import org.springframework.core.BridgeMethodResolver;

/**
 * What a cached method's bytecode says about its source. It tells a cache that is used as a store,
 * such as {@code save(k, v) { return v; }} with {@code find(k) { return null; }}, from one that can
 * load its entries again. Whatever it does not understand counts as a source.
 *
 * @param returnsNoLoadedValue the method returns a value, and on every path that is null, empty or
 *     an argument, which may be boxed, cast or wrapped. False for a void method.
 * @param reachesOut the body, or a lambda in it, reads a field or calls a method that could lead to
 *     a source. Logging, constructors and the JDK's value classes do not.
 */
record MethodBody(boolean returnsNoLoadedValue, boolean reachesOut) {
  private static final MethodBody UNKNOWN = new MethodBody(false, true);

  private static final String BOX =
      "java/lang/(Boolean|Byte|Character|Short|Integer|Long|Float|Double|Number)";

  /** Calls that give back their first operand in another form, as owner.name(descriptor). */
  private static final Pattern PASSES_ON =
      anyOf(
          BOX + "\\.valueOf\\([ZBCSIJFD]\\).*",
          BOX + "\\.[a-z]+Value\\(\\).",
          "kotlin/coroutines/jvm/internal/Boxing\\.box.*",
          "java/util/Objects\\.requireNonNull\\(.*",
          "java/util/Optional(Int|Long|Double)?\\.(of|ofNullable)\\(.*",
          "java/util/concurrent/CompletableFuture\\.completed(Future|Stage)\\(.*",
          "reactor/core/publisher/Mono\\.(just|justOrEmpty)\\(.*");

  private static final Pattern GIVES_EMPTY =
      anyOf(
          "java/util/Optional(Int|Long|Double)?\\.empty\\(.*",
          "reactor/core/publisher/Mono\\.empty\\(.*");

  private static final Pattern LOGGING =
      anyOf(
          "(org/slf4j|org/apache/(commons/logging|logging/log4j|log4j)|java/util/logging)/.*",
          "java/lang/System\\$Logger.*");

  /** Members that lead to no source, as owner.name. */
  private static final Pattern HELPER =
      anyOf(
          "java/(lang|util|util/stream|math|time|time/format|time/temporal)/[^/]+",
          "java/io/PrintStream\\..*",
          "java/nio/charset/StandardCharsets\\..*",
          "java/util/concurrent/TimeUnit\\..*",
          "kotlin/(jvm/internal/Intrinsics|Unit)\\..*",
          ".*\\.(<init>|\\$jacocoInit|\\$jacocoData|\\$assertionsDisabled)");

  /** The members of the helpers' packages that run other code or read from outside the process. */
  private static final Pattern NO_HELPER =
      anyOf(
          "java/lang/(Runnable|Runtime|Process\\w*|ClassLoader|\\w*ThreadLocal)\\..*",
          "java/lang/(System\\.(in|getenv|getPropert\\w+)|Class\\.getResource\\w*)",
          "java/util/(ResourceBundle|Scanner|ServiceLoader|Timer)\\..*");

  private static final Pattern IMMUTABLE_TYPE =
      anyOf("[ZBCSIJFD]", "L(" + BOX + "|java/lang/String|java/(math|time)/.*);");

  /** Reads the class file on each call, so callers keep the result. */
  static MethodBody of(Method method) {
    Method real = BridgeMethodResolver.findBridgedMethod(method);
    if (Modifier.isAbstract(real.getModifiers()) || Modifier.isNative(real.getModifiers())) {
      return UNKNOWN;
    }
    Class<?> type = real.getDeclaringClass();
    String owner = Type.getInternalName(type);
    try (InputStream bytes = type.getResourceAsStream('/' + owner + ".class")) {
      if (bytes == null) {
        return UNKNOWN;
      }
      ClassFile file = new ClassFile(owner);
      new ClassReader(bytes).accept(file, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
      Code code = file.methods.get(real.getName() + Type.getMethodDescriptor(real));
      return code == null
          ? UNKNOWN
          : new MethodBody(
              code.returnsNoLoadedValue(Frame.onEntry(real)), code.reachesOut(new HashSet<>()));
    } catch (IOException | RuntimeException unreadable) {
      // ASM does not validate, so damaged bytes surface as any runtime exception.
      return UNKNOWN;
    }
  }

  private static Pattern anyOf(String... patterns) {
    return Pattern.compile(String.join("|", patterns));
  }

  private static boolean matches(Pattern pattern, String text) {
    return pattern.matcher(text).matches();
  }

  private static boolean isHelper(String owner, String name) {
    String member = owner + '.' + name;
    return matches(LOGGING, owner) || (matches(HELPER, member) && !matches(NO_HELPER, member));
  }

  /**
   * Which values are certainly not loaded, before one instruction. A clear bit means "may be
   * loaded", so forgetting is always safe, and only the instructions that matter need a model.
   *
   * @param stack one bit for each value of any width, with the top in the lowest bit
   * @param locals one bit for each slot; never changed, because frames share it
   */
  private record Frame(long stack, BitSet locals) {
    static Frame onEntry(Method method) {
      BitSet locals = new BitSet();
      int slot = Modifier.isStatic(method.getModifiers()) ? 0 : 1;
      for (Type parameter : Type.getArgumentTypes(method)) {
        locals.set(slot);
        slot += parameter.getSize();
      }
      return new Frame(0, locals);
    }

    boolean top() {
      return (stack & 1) != 0;
    }

    Frame push(boolean notLoaded) {
      return new Frame((stack << 1) | (notLoaded ? 1 : 0), locals);
    }

    Frame pop(int count) {
      return new Frame(count < Long.SIZE ? stack >>> count : 0, locals);
    }

    Frame forgetStack() {
      return new Frame(0, locals);
    }

    Frame store(int slot, boolean notLoaded) {
      BitSet changed = (BitSet) locals.clone();
      changed.set(slot, notLoaded);
      return new Frame(stack, changed);
    }

    /** Keeps what holds on both paths. */
    Frame merge(Frame other) {
      BitSet both = (BitSet) locals.clone();
      both.and(other.locals);
      return new Frame(stack & other.stack, both);
    }
  }

  private record Instruction(UnaryOperator<Frame> effect, boolean goesOn, List<Label> jumps) {}

  private record TryBlock(Label start, Label end, Label handler) {}

  /** Holds every method, since a lambda's body is a method of its own. */
  private static final class ClassFile extends ClassVisitor {
    private final String name;
    private final Set<String> constants = new HashSet<>();
    private final Map<String, Code> methods = new HashMap<>();

    ClassFile(String name) {
      super(SpringAsmInfo.ASM_VERSION);
      this.name = name;
    }

    @Override
    public @Nullable FieldVisitor visitField(
        int access,
        String field,
        String descriptor,
        @Nullable String signature,
        @Nullable Object value) {
      if (Modifier.isStatic(access)
          && Modifier.isFinal(access)
          && matches(IMMUTABLE_TYPE, descriptor)) {
        constants.add(name + '.' + field);
      }
      return null;
    }

    @Override
    public MethodVisitor visitMethod(
        int access,
        String method,
        String descriptor,
        @Nullable String signature,
        String @Nullable [] exceptions) {
      Code code = new Code(this);
      methods.put(method + descriptor, code);
      return code;
    }
  }

  /** Records one method's instructions, and then follows its values along every path. */
  private static final class Code extends MethodVisitor {
    private final ClassFile file;
    private final List<Instruction> instructions = new ArrayList<>();
    private final Map<Label, Integer> labels = new HashMap<>();
    private final List<TryBlock> tryBlocks = new ArrayList<>();
    private final List<Integer> returns = new ArrayList<>();
    private final List<String> lambdas = new ArrayList<>();
    private boolean reachesOut;

    Code(ClassFile file) {
      super(SpringAsmInfo.ASM_VERSION);
      this.file = file;
    }

    boolean reachesOut(Set<String> seen) {
      return reachesOut
          || lambdas.stream()
              .filter(seen::add)
              .map(file.methods::get)
              .anyMatch(lambda -> lambda == null || lambda.reachesOut(seen));
    }

    boolean returnsNoLoadedValue(Frame onEntry) {
      Map<Integer, Frame> frames = new HashMap<>();
      Deque<Integer> changed = new ArrayDeque<>();
      flow(onEntry, 0, frames, changed);
      // A merge only clears bits, so this ends even if the method has loops.
      while (!changed.isEmpty()) {
        int at = changed.pop();
        Instruction instruction = instructions.get(at);
        Frame before = Objects.requireNonNull(frames.get(at));
        Frame after = instruction.effect().apply(before);
        if (instruction.goesOn()) {
          flow(after, at + 1, frames, changed);
        }
        for (Label jump : instruction.jumps()) {
          flow(after, indexOf(jump), frames, changed);
        }
        for (TryBlock block : tryBlocks) {
          if (indexOf(block.start()) <= at && at < indexOf(block.end())) {
            flow(before.forgetStack(), indexOf(block.handler()), frames, changed);
          }
        }
      }
      List<Frame> reached = returns.stream().filter(frames::containsKey).map(frames::get).toList();
      return !reached.isEmpty() && reached.stream().allMatch(Frame::top);
    }

    private static void flow(
        Frame frame, int to, Map<Integer, Frame> frames, Deque<Integer> changed) {
      Frame known = frames.get(to);
      Frame merged = known == null ? frame : known.merge(frame);
      if (!merged.equals(known)) {
        frames.put(to, merged);
        changed.push(to);
      }
    }

    private int indexOf(Label label) {
      return Objects.requireNonNull(labels.get(label));
    }

    private void add(UnaryOperator<Frame> effect) {
      instructions.add(new Instruction(effect, true, List.of()));
    }

    @Override
    public void visitLabel(Label label) {
      labels.put(label, instructions.size());
    }

    @Override
    public void visitTryCatchBlock(Label start, Label end, Label handler, @Nullable String type) {
      tryBlocks.add(new TryBlock(start, end, handler));
    }

    @Override
    public void visitInsn(int opcode) {
      boolean returnsValue = opcode >= Opcodes.IRETURN && opcode <= Opcodes.ARETURN;
      if (returnsValue) {
        returns.add(instructions.size());
      }
      if (returnsValue || opcode == Opcodes.RETURN || opcode == Opcodes.ATHROW) {
        instructions.add(new Instruction(Frame::forgetStack, false, List.of()));
      } else if (opcode >= Opcodes.ACONST_NULL && opcode <= Opcodes.DCONST_1) {
        add(frame -> frame.push(opcode == Opcodes.ACONST_NULL));
      } else if (opcode == Opcodes.NOP || (opcode >= Opcodes.I2L && opcode <= Opcodes.I2S)) {
        add(frame -> frame);
      } else if (opcode >= Opcodes.IASTORE && opcode <= Opcodes.SASTORE) {
        // A JaCoCo probe stores into an array between the result and its return.
        add(frame -> frame.pop(3));
      } else if (opcode == Opcodes.DUP) {
        add(frame -> frame.push(frame.top()));
      } else if (opcode == Opcodes.POP || opcode == Opcodes.MONITOREXIT) {
        add(frame -> frame.pop(1));
      } else {
        add(Frame::forgetStack);
      }
    }

    @Override
    public void visitIntInsn(int opcode, int operand) {
      add(frame -> frame.pop(opcode == Opcodes.NEWARRAY ? 1 : 0).push(false));
    }

    @Override
    public void visitLdcInsn(Object value) {
      add(frame -> frame.push(false));
    }

    @Override
    public void visitVarInsn(int opcode, int slot) {
      if (opcode >= Opcodes.ILOAD && opcode <= Opcodes.ALOAD) {
        add(frame -> frame.push(frame.locals().get(slot)));
      } else if (opcode == Opcodes.RET) {
        throw new IllegalArgumentException("Subroutines, from before Java 7, are not followed.");
      } else {
        add(frame -> frame.store(slot, frame.top()).pop(1));
      }
    }

    @Override
    public void visitIincInsn(int slot, int increment) {
      add(frame -> frame.store(slot, false));
    }

    @Override
    public void visitTypeInsn(int opcode, String type) {
      if (opcode == Opcodes.CHECKCAST) {
        add(frame -> frame);
      } else {
        add(frame -> frame.pop(opcode == Opcodes.NEW ? 0 : 1).push(false));
      }
    }

    @Override
    public void visitMultiANewArrayInsn(String descriptor, int dimensions) {
      add(Frame::forgetStack);
    }

    @Override
    public void visitJumpInsn(int opcode, Label target) {
      boolean comparesTwo = opcode >= Opcodes.IF_ICMPEQ && opcode <= Opcodes.IF_ACMPNE;
      boolean always = opcode == Opcodes.GOTO;
      int operands = always ? 0 : comparesTwo ? 2 : 1;
      instructions.add(new Instruction(frame -> frame.pop(operands), !always, List.of(target)));
    }

    @Override
    public void visitTableSwitchInsn(int min, int max, Label otherwise, Label... cases) {
      addSwitch(otherwise, cases);
    }

    @Override
    public void visitLookupSwitchInsn(Label otherwise, int[] keys, Label[] cases) {
      addSwitch(otherwise, cases);
    }

    private void addSwitch(Label otherwise, Label[] cases) {
      List<Label> jumps = new ArrayList<>(List.of(cases));
      jumps.add(otherwise);
      instructions.add(new Instruction(frame -> frame.pop(1), false, jumps));
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
      if (opcode == Opcodes.PUTFIELD || opcode == Opcodes.PUTSTATIC) {
        add(frame -> frame.pop(opcode == Opcodes.PUTFIELD ? 2 : 1));
        return;
      }
      reachesOut |=
          !isHelper(owner, name)
              && !matches(LOGGING, Type.getType(descriptor).getInternalName())
              && !file.constants.contains(owner + '.' + name);
      add(frame -> frame.pop(opcode == Opcodes.GETFIELD ? 1 : 0).push(false));
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean onInterface) {
      String call = owner + '.' + name + descriptor;
      int operands =
          Type.getArgumentTypes(descriptor).length + (opcode == Opcodes.INVOKESTATIC ? 0 : 1);
      if (matches(PASSES_ON, call)) {
        add(frame -> frame.pop(operands - 1));
      } else if (matches(GIVES_EMPTY, call)) {
        add(frame -> frame.push(true));
      } else {
        reachesOut |= !isHelper(owner, name);
        addCall(operands, descriptor);
      }
    }

    @Override
    public void visitInvokeDynamicInsn(
        String name, String descriptor, Handle bootstrap, Object... arguments) {
      // Another language's bootstrap, such as Groovy's, may link to any method.
      reachesOut |= !bootstrap.getOwner().startsWith("java/lang/");
      for (Object argument : arguments) {
        if (argument instanceof Handle target) {
          if (target.getOwner().equals(file.name) && target.getName().contains("lambda$")) {
            lambdas.add(target.getName() + target.getDesc());
          } else {
            reachesOut |= !isHelper(target.getOwner(), target.getName());
          }
        }
      }
      addCall(Type.getArgumentTypes(descriptor).length, descriptor);
    }

    private void addCall(int operands, String descriptor) {
      boolean isVoid = descriptor.endsWith(")V");
      add(frame -> isVoid ? frame.pop(operands) : frame.pop(operands).push(false));
    }
  }
}
