package dev.molt.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.molt.Molt;
import dev.molt.spi.Codec;
import java.io.File;
import java.util.List;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import org.apache.fory.Fory;
import org.junit.jupiter.api.Test;

/** Runs on the packaged jar, in an application that has an older Fory of its own. */
class OtherForyIT {
  public record Point(int x, String name) {}

  @Test
  void moltAndTheApplicationEachUseTheirOwnFory() throws Exception {
    assertThat(Fory.class.getPackage().getImplementationVersion()).isEqualTo("0.12.3");
    Fory own = Fory.builder().requireClassRegistration(false).build();
    Point point = new Point(1, "a");
    Codec codec = new DefaultCodec(new AllowedClasses(List.of()), getClass().getClassLoader());

    assertThat(own.deserialize(own.serialize(point))).isEqualTo(point);
    assertThat(Codecs.copy(codec, point)).isEqualTo(point);
  }

  @Test
  void theJarHasAModuleNameAndClassesInMoltsPackagesAlone() throws Exception {
    File file = new File(Molt.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    try (JarFile jar = new JarFile(file)) {
      assertThat(jar.getManifest().getMainAttributes().getValue("Automatic-Module-Name"))
          .isEqualTo("dev.molt");
      assertThat(jar.stream().map(ZipEntry::getName).filter(name -> name.endsWith(".class")))
          .isNotEmpty()
          .allMatch(name -> name.matches("(META-INF/versions/\\d+/)?dev/molt/.*"));
    }
  }
}
