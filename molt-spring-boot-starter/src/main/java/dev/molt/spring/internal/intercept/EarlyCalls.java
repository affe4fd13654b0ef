package dev.molt.spring.internal.intercept;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.Opcodes;
import org.springframework.asm.SpringAsmInfo;
import org.springframework.asm.Type;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.util.ClassUtils;

/** Finds code that calls a method which only evicts, and only afterwards writes. */
record EarlyCalls(Set<Method> onlyEvicting, List<Method> evicting) {
  private static final Pattern WRITING =
      Pattern.compile("(save|insert|update|delete|remove|persist|merge)([A-Z].*)?");

  record Call(String caller, String evict, String write) {}

  /** A transaction holds its evicts back until it has committed. */
  static boolean isTransactional(Method method) {
    return Stream.of(method, method.getDeclaringClass())
        .flatMap(
            element ->
                MergedAnnotations.from(element, MergedAnnotations.SearchStrategy.TYPE_HIERARCHY)
                    .stream())
        .anyMatch(annotation -> annotation.getType().getSimpleName().equals("Transactional"));
  }

  /** Reads only a class that has a field for one of those methods' beans. */
  Stream<Call> in(Class<?> type) {
    List<Call> found = new ArrayList<>();
    try {
      Set<Class<?>> owners =
          Stream.of(type.getDeclaredFields())
              .<Class<?>>map(Field::getType)
              .filter(
                  held ->
                      held != Object.class
                          && onlyEvicting.stream()
                              .anyMatch(
                                  method -> held.isAssignableFrom(method.getDeclaringClass())))
              .collect(Collectors.toSet());
      if (!owners.isEmpty()) {
        try (InputStream bytes =
            Objects.requireNonNull(type.getResourceAsStream(ClassUtils.getClassFileName(type)))) {
          new ClassReader(bytes).accept(visitor(type, owners, found), ClassReader.SKIP_DEBUG);
        }
      }
    } catch (IOException | RuntimeException | LinkageError unreadable) {
      // It is only advice, which must not stop a start.
      return Stream.empty();
    }
    return found.stream();
  }

  /** Takes public methods alone, since any other may run in its caller's transaction. */
  private ClassVisitor visitor(Class<?> type, Set<Class<?>> owners, List<Call> found) {
    Set<String> outsideTransactions =
        Stream.of(type.getMethods())
            .filter(method -> !isTransactional(method))
            .map(EarlyCalls::signatureOf)
            .collect(Collectors.toSet());
    Set<String> ownerNames = owners.stream().map(Type::getInternalName).collect(Collectors.toSet());
    return new ClassVisitor(SpringAsmInfo.ASM_VERSION) {
      @Override
      public @Nullable MethodVisitor visitMethod(
          int access,
          String name,
          String descriptor,
          @Nullable String signature,
          String @Nullable [] exceptions) {
        return outsideTransactions.contains(name + descriptor)
            ? inOrder(type.getName() + '.' + name, ownerNames, found)
            : null;
      }
    };
  }

  private MethodVisitor inOrder(String caller, Set<String> owners, List<Call> found) {
    return new MethodVisitor(SpringAsmInfo.ASM_VERSION) {
      /** Each evict that has been called, with the write that has followed it, if any. */
      private final Map<String, String> writes = new LinkedHashMap<>();

      @Override
      public void visitMethodInsn(
          int opcode, String owner, String name, String descriptor, boolean isInterface) {
        if (owners.contains(owner) && has(onlyEvicting, name + descriptor)) {
          writes.put(name, "");
        } else if (opcode != Opcodes.INVOKESTATIC
            && !owner.startsWith("java/")
            && WRITING.matcher(name).matches()
            && !has(evicting, name + descriptor)) {
          writes.replaceAll((evict, write) -> write.isEmpty() ? name : write);
        }
      }

      @Override
      public void visitEnd() {
        writes.values().removeIf(String::isEmpty);
        writes.forEach((evict, write) -> found.add(new Call(caller, evict, write)));
      }
    };
  }

  private static boolean has(Collection<Method> methods, String signature) {
    return methods.stream().map(EarlyCalls::signatureOf).anyMatch(signature::equals);
  }

  private static String signatureOf(Method method) {
    return method.getName() + Type.getMethodDescriptor(method);
  }
}
