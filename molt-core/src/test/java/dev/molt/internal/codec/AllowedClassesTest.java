package dev.molt.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.TypeToken;
import dev.molt.spi.OnOutage;
import dev.molt.spi.SettingException;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.io.ByteArrayResource;

class AllowedClassesTest {
  record Holder<T extends Comparable<T>>(
      T self,
      List<? extends OnOutage[]> policies,
      ProcessBuilder process,
      ByteArrayResource resource,
      Thread.State state,
      RoundingMode mode) {}

  @ParameterizedTest
  @ValueSource(strings = {"com.acme", " com.acme ", "com.acme.", "com.acme.*", "com.acme.**"})
  void packageCoversItsSubpackagesAndNoNamesake(String typed) {
    AllowedClasses allowed = new AllowedClasses(List.of(typed));

    assertThat(List.of("com.acme.A", "com.acme.shop.A$B", "[[Lcom.acme.A;", "[J"))
        .allMatch(allowed::allows);
    assertThat(List.of("com.acmes.A", "com.A", "A", "[Lcom.A;", "[", "[L;", ""))
        .noneMatch(allowed::allows);
  }

  @ParameterizedTest
  @ValueSource(strings = {"*", "com..acme", "com/acme", "com.*.dto", "com.a, com.b"})
  void malformedPackageIsRejected(String typed) {
    assertThatThrownBy(() -> new AllowedClasses(List.of(typed)))
        .isInstanceOf(SettingException.class)
        .hasMessageContainingAll("allowed-packages", typed);
  }

  @Test
  void emptyNameIsOnlyTheUnnamedPackage() {
    AllowedClasses allowed = new AllowedClasses(List.of(""));

    assertThat(allowed.allows("Main$Row")).isTrue();
    assertThat(allowed.allows("com.acme.A")).isFalse();
  }

  @Test
  void declaredTypeOpensItsOwnPackagesButNoneOfTheJdkOrAFramework() {
    AllowedClasses allowed = new AllowedClasses(List.of());
    assertThat(allowed.allows("dev.molt.spi.Neighbour")).isFalse();

    allowed.allow(new TypeToken<Map<String, List<Holder<?>>>>() {}.getType());

    assertThat(
            List.of(
                "dev.molt.internal.codec.Neighbour",
                "dev.molt.spi.Neighbour",
                ByteArrayResource.class.getName(),
                Thread.State.class.getName()))
        .allMatch(allowed::allows);
    assertThat(
            List.of(
                "dev.molt.Parent",
                "java.lang.ProcessBuilder",
                "java.lang.Runtime",
                "org.springframework.core.io.UrlResource"))
        .noneMatch(allowed::allows);
  }

  @Test
  void classesOfWellKnownGadgetChainsAreNotBuiltIn() {
    assertThat(
            List.of(
                "java.lang.invoke.SerializedLambda",
                "java.lang.reflect.Proxy",
                "java.rmi.server.UnicastRemoteObject",
                "javax.management.BadAttributeValueExpException",
                "com.sun.rowset.JdbcRowSetImpl",
                "java.security.SignedObject",
                "org.hibernate.engine.spi.TypedValue",
                "org.springframework.aop.framework.JdkDynamicAopProxy",
                "com.google.protobuf.GeneratedMessageLite$SerializedForm",
                "com.google.common.collect.ByFunctionOrdering"))
        .noneMatch(new AllowedClasses(List.of())::allows);
  }
}
