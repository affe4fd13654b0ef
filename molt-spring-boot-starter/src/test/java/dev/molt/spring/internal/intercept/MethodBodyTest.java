package dev.molt.spring.internal.intercept;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.apache.logging.log4j.LogManager;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.asm.ClassWriter;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.Opcodes;
import reactor.core.publisher.Mono;

class MethodBodyTest {
  private static final MethodBody STORE = new MethodBody(true, false);
  private static final MethodBody UNKNOWN = new MethodBody(false, true);

  static Stream<Named<Method>> shapes() {
    return Stream.of(Shapes.class, Repo.class)
        .flatMap(type -> Arrays.stream(type.getDeclaredMethods()))
        .filter(method -> method.isAnnotationPresent(Expect.class))
        .map(method -> Named.of(method.getName(), method));
  }

  @ParameterizedTest
  @MethodSource("shapes")
  void tellsAStoreFromASource(Method method) {
    Expect expected = method.getAnnotation(Expect.class);
    assertThat(MethodBody.of(method))
        .as(method.getName())
        .isEqualTo(new MethodBody(expected.noLoadedValue(), expected.reachesOut()));
  }

  @Test
  void bridgeResolvesToTheRealMethod() throws Exception {
    Method bridge = Echo.class.getDeclaredMethod("apply", Object.class);
    assertThat(bridge.isBridge()).isTrue();
    assertThat(MethodBody.of(bridge)).isEqualTo(STORE);
  }

  @Test
  void overloadsAreToldApart() throws Exception {
    assertThat(MethodBody.of(Echo.class.getDeclaredMethod("apply", String.class))).isEqualTo(STORE);
    assertThat(MethodBody.of(Echo.class.getDeclaredMethod("apply", Repo.class))).isEqualTo(UNKNOWN);
  }

  @Test
  void coverageProbesChangeNothing() throws Exception {
    assertThat(MethodBody.of(probedMethod(bytes -> bytes))).isEqualTo(STORE);
  }

  @Test
  void classWithoutBytesCountsAsASource() throws Exception {
    assertThat(MethodBody.of(probedMethod(bytes -> null))).isEqualTo(UNKNOWN);
  }

  @Test
  void classWithDamagedBytesCountsAsASource() throws Exception {
    assertThat(MethodBody.of(probedMethod(bytes -> Arrays.copyOf(bytes, 40)))).isEqualTo(UNKNOWN);
  }

  /** Defines {@code return v} as JaCoCo rewrites it, in a loader that serves the given bytes. */
  private static Method probedMethod(UnaryOperator<byte[]> served) throws Exception {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    writer.visit(Opcodes.V17, Opcodes.ACC_PUBLIC, "Probed", null, "java/lang/Object", null);
    MethodVisitor code = writer.visitMethod(Opcodes.ACC_PUBLIC, "save", "(J)J", null, null);
    code.visitMethodInsn(Opcodes.INVOKESTATIC, "Probed", "$jacocoInit", "()[Z", false);
    code.visitVarInsn(Opcodes.ASTORE, 3);
    code.visitVarInsn(Opcodes.LLOAD, 1);
    code.visitVarInsn(Opcodes.ALOAD, 3);
    code.visitIntInsn(Opcodes.BIPUSH, 7);
    code.visitInsn(Opcodes.ICONST_1);
    code.visitInsn(Opcodes.BASTORE);
    code.visitInsn(Opcodes.LRETURN);
    code.visitMaxs(0, 0);
    byte[] bytes = writer.toByteArray();
    ClassLoader loader =
        new ClassLoader() {
          @Override
          protected Class<?> findClass(String name) {
            return defineClass(name, bytes, 0, bytes.length);
          }

          @Override
          public InputStream getResourceAsStream(String name) {
            byte[] resource = served.apply(bytes);
            return resource == null ? null : new ByteArrayInputStream(resource);
          }
        };
    return loader.loadClass("Probed").getMethod("save", long.class);
  }

  @Retention(RetentionPolicy.RUNTIME)
  @interface Expect {
    boolean noLoadedValue();

    boolean reachesOut();
  }

  interface Repo {
    @Expect(noLoadedValue = false, reachesOut = true)
    String find(String k);

    void save(String v);

    @Expect(noLoadedValue = true, reachesOut = false)
    default String hasADefaultBody(String v) {
      return v;
    }
  }

  record Cart() {}

  static class Echo implements UnaryOperator<String> {
    @Override
    public String apply(String v) {
      return v;
    }

    String apply(Repo repo) {
      return repo.find("k");
    }
  }

  abstract static class Shapes {
    static final Logger SLF4J = LoggerFactory.getLogger(Shapes.class);
    static final org.apache.logging.log4j.Logger LOG4J = LogManager.getLogger(Shapes.class);
    static final java.util.logging.Logger JUL = java.util.logging.Logger.getLogger("shapes");
    static final Duration TTL = Duration.ofMinutes(1);
    static final Map<String, String> SHARED = new HashMap<>();

    final Log commons = LogFactory.getLog(Shapes.class);
    final Map<String, String> rows = new HashMap<>();
    Repo repo;
    int count;

    @Expect(noLoadedValue = true, reachesOut = false)
    String returnsNull(String k) {
      return null;
    }

    @Expect(noLoadedValue = true, reachesOut = false)
    String returnsItsArgument(String k, String v) {
      return v;
    }

    @Expect(noLoadedValue = true, reachesOut = false)
    static String isStatic(String v) {
      return v;
    }

    @Expect(noLoadedValue = true, reachesOut = false)
    double followsWideParameters(long k, double v) {
      return v;
    }

    @Expect(noLoadedValue = true, reachesOut = false)
    Long boxes(long v) {
      return v;
    }

    @Expect(noLoadedValue = true, reachesOut = false)
    int unboxes(Integer v) {
      return v;
    }

    @Expect(noLoadedValue = true, reachesOut = false)
    long widens(int v) {
      return v;
    }

    @Expect(noLoadedValue = true, reachesOut = false)
    String casts(Object v) {
      return (String) v;
    }

    @Expect(noLoadedValue = true, reachesOut = false)
    Optional<String> returnsAnEmptyOptional() {
      return Optional.empty();
    }

    @Expect(noLoadedValue = true, reachesOut = false)
    Optional<Integer> wrapsInAnOptional(int v) {
      return Optional.of(v);
    }

    @Expect(noLoadedValue = true, reachesOut = false)
    CompletableFuture<Optional<String>> wrapsTwice(String v) {
      return CompletableFuture.completedFuture(Optional.ofNullable(v));
    }

    @Expect(noLoadedValue = true, reachesOut = false)
    Mono<String> wrapsInAMono(boolean x, String v) {
      return x ? Mono.just(v) : Mono.justOrEmpty(v);
    }

    @Expect(noLoadedValue = true, reachesOut = false)
    Mono<String> returnsAnEmptyMono() {
      return Mono.empty();
    }

    @Expect(noLoadedValue = true, reachesOut = false)
    String passesThroughLocals(String v) {
      String first = v;
      String second = first;
      return second;
    }

    @Expect(noLoadedValue = true, reachesOut = false)
    String choosesBetweenArgumentAndNull(String k, String v) {
      return k.isEmpty() ? null : v;
    }

    @Expect(noLoadedValue = true, reachesOut = false)
    String logsWithSlf4j(String k, String v) {
      SLF4J.info("{} {} {}", k, v, 1);
      return v;
    }

    @Expect(noLoadedValue = true, reachesOut = false)
    String logsWithAnInstanceField(String k) {
      if (commons.isDebugEnabled()) {
        commons.debug("miss " + k);
      }
      return null;
    }

    @Expect(noLoadedValue = true, reachesOut = false)
    String logsWithLog4j(String k) {
      LOG4J.info(k);
      return null;
    }

    @Expect(noLoadedValue = true, reachesOut = false)
    String logsFromALambda(String k) {
      JUL.log(Level.FINE, () -> "miss " + k);
      return null;
    }

    @Expect(noLoadedValue = true, reachesOut = false)
    String printsConstants(String v) {
      System.out.println(TTL + v.toUpperCase(Locale.ROOT));
      return v;
    }

    @Expect(noLoadedValue = true, reachesOut = false)
    String checksItsArguments(String k, String v) {
      assert k != null;
      if (k.isEmpty()) {
        throw new IllegalArgumentException("empty");
      }
      return Objects.requireNonNull(v, "v");
    }

    @Expect(noLoadedValue = true, reachesOut = false)
    String returnsUnderALock(String v) {
      synchronized (this) {
        return v;
      }
    }

    @Expect(noLoadedValue = true, reachesOut = false)
    String returnsThroughFinally(String v) {
      try {
        return v;
      } finally {
        SLF4J.info("done");
      }
    }

    @Expect(noLoadedValue = true, reachesOut = false)
    List<String> loopsBeforeItReturns(List<String> v) {
      for (String each : v) {
        SLF4J.info(each);
      }
      return v;
    }

    @Expect(noLoadedValue = true, reachesOut = false)
    String switchesBetweenArguments(int x, String k, String v) {
      return switch (x) {
        case 1 -> k;
        case 2, 3 -> v;
        default -> null;
      };
    }

    @Expect(noLoadedValue = true, reachesOut = true)
    String writesThrough(String v) {
      repo.save(v);
      return v;
    }

    @Expect(noLoadedValue = true, reachesOut = true)
    String writesToAMapField(String k, String v) {
      rows.put(k, v);
      return v;
    }

    @Expect(noLoadedValue = true, reachesOut = true)
    String writesToAStaticMap(String k, String v) {
      SHARED.put(k, v);
      return v;
    }

    @Expect(noLoadedValue = true, reachesOut = true)
    String callsItsOwnMethod(String v) {
      writesThrough(v);
      return v;
    }

    @Expect(noLoadedValue = true, reachesOut = true)
    List<String> writesFromALambda(List<String> v) {
      v.forEach(each -> repo.save(each));
      return v;
    }

    @Expect(noLoadedValue = true, reachesOut = true)
    List<String> writesByMethodReference(Repo to, List<String> v) {
      v.forEach(to::save);
      return v;
    }

    @Expect(noLoadedValue = true, reachesOut = true)
    String runsAnArgument(Runnable write, String v) {
      write.run();
      return v;
    }

    @Expect(noLoadedValue = false, reachesOut = true)
    String loads(String k) {
      return repo.find(k);
    }

    @Expect(noLoadedValue = false, reachesOut = true)
    String loadsOnTheFirstBranch(boolean x, String k) {
      return x ? repo.find(k) : null;
    }

    @Expect(noLoadedValue = false, reachesOut = true)
    String loadsOnTheSecondBranch(boolean x, String k) {
      return x ? null : repo.find(k);
    }

    @Expect(noLoadedValue = false, reachesOut = true)
    String loadsAfterAnEarlyReturn(String k) {
      if (k == null) {
        return null;
      }
      return repo.find(k);
    }

    @Expect(noLoadedValue = false, reachesOut = true)
    Optional<String> wrapsWhatOneBranchLoads(boolean x, String k) {
      return Optional.ofNullable(x ? repo.find(k) : k);
    }

    @Expect(noLoadedValue = false, reachesOut = true)
    String reassignsItsParameter(String k, String v) {
      if (v == null) {
        v = repo.find(k);
      }
      return v;
    }

    @Expect(noLoadedValue = false, reachesOut = true)
    String loadsLaterInALoop(List<String> keys) {
      String last = null;
      for (String k : keys) {
        if (k.isEmpty()) {
          return last;
        }
        last = repo.find(k);
      }
      return null;
    }

    @Expect(noLoadedValue = false, reachesOut = true)
    String loadsInACatchBlock(String k, String v) {
      try {
        repo.save(v);
        return v;
      } catch (IllegalStateException e) {
        return repo.find(k);
      }
    }

    @Expect(noLoadedValue = false, reachesOut = true)
    String returnsFromACatchBlockWhatItLoaded(String k) {
      String found = null;
      try {
        found = repo.find(k);
        repo.save(k);
        return null;
      } catch (IllegalStateException e) {
        return found;
      }
    }

    @Expect(noLoadedValue = false, reachesOut = true)
    String loadsInOneCase(int x, String k) {
      return switch (x) {
        case 1 -> null;
        case 1000 -> repo.find(k);
        default -> k;
      };
    }

    @Expect(noLoadedValue = false, reachesOut = true)
    Mono<String> loadsLazily(String k) {
      return Mono.just(k).map(repo::find);
    }

    @Expect(noLoadedValue = false, reachesOut = true)
    String asksASupplier(Supplier<String> source) {
      return source.get();
    }

    @Expect(noLoadedValue = false, reachesOut = true)
    String readsASystemProperty(String k) {
      return System.getProperty(k);
    }

    @Expect(noLoadedValue = false, reachesOut = true)
    int readsAField() {
      return count;
    }

    @Expect(noLoadedValue = false, reachesOut = true)
    native String isNative(String v);

    @Expect(noLoadedValue = false, reachesOut = true)
    abstract String isAbstract(String v);

    @Expect(noLoadedValue = false, reachesOut = false)
    String returnsAConstant() {
      return "v";
    }

    @Expect(noLoadedValue = false, reachesOut = false)
    int returnsZero() {
      return 0;
    }

    @Expect(noLoadedValue = false, reachesOut = false)
    Cart constructs() {
      return new Cart();
    }

    @Expect(noLoadedValue = false, reachesOut = false)
    List<String> buildsAList(String v) {
      return List.of(v);
    }

    @Expect(noLoadedValue = false, reachesOut = false)
    String concatenates(String k) {
      return "v" + k;
    }

    @Expect(noLoadedValue = false, reachesOut = false)
    int adds(int a, int b) {
      return a + b;
    }

    @Expect(noLoadedValue = false, reachesOut = false)
    int incrementsItsParameter(int v) {
      v++;
      return v;
    }

    @Expect(noLoadedValue = false, reachesOut = false)
    Integer parses(String v) {
      return Integer.valueOf(v);
    }

    @Expect(noLoadedValue = false, reachesOut = false)
    String picksAnElement(String[] all, int index) {
      return all[index];
    }

    @Expect(noLoadedValue = false, reachesOut = false)
    Object returnsItself() {
      return this;
    }

    @Expect(noLoadedValue = false, reachesOut = false)
    String onlyThrows() {
      throw new UnsupportedOperationException();
    }

    @Expect(noLoadedValue = false, reachesOut = false)
    void isVoid(String v) {
      SLF4J.info(v);
    }
  }
}
