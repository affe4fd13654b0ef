package dev.molt.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.util.JavacTask;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Keeps the README and the manual in step with the code. */
class ManualTest {
  private static final Pattern SAMPLE = Pattern.compile("(?ms)^```java\\R(.*?)^```");
  private static final Pattern LINK = Pattern.compile("]\\((?!http)([^)#]*)(?:#([^)]*))?\\)");
  private static final Pattern CODE = Pattern.compile("(?ms)^```java\\R.*?^```|(?<!`)`[^`\\n]+`");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)$");

  private static List<Path> pages() throws IOException {
    try (Stream<Path> top = Files.list(Path.of(".."));
        Stream<Path> docs = Files.walk(Path.of("../docs"))) {
      return Stream.concat(top, docs).filter(file -> file.toString().endsWith(".md")).toList();
    }
  }

  private static List<MatchResult> find(Pattern pattern, Path page) throws IOException {
    return pattern.matcher(Files.readString(page)).results().toList();
  }

  @Test
  void everyJavaSampleCompiles(@TempDir Path classes) throws IOException {
    String domain = Files.readString(Path.of("src/test/resources/manual/Domain.java.txt"), UTF_8);
    String imports = domain.substring(0, domain.indexOf("/**"));
    List<JavaFileObject> sources = new ArrayList<>(List.of(source("Domain", domain)));
    for (Path page : pages()) {
      for (MatchResult sample : find(SAMPLE, page)) {
        if (sample.group(1).startsWith("package ")) {
          continue; // The shop's tests run the whole files.
        }
        String name = page.getFileName().toString().replaceAll("\\W", "_") + sources.size();
        String head = imports + "abstract class " + name + " extends Domain {\n";
        JavaFileObject members = source(name, head + sample.group(1) + "}");
        JavaFileObject statements =
            source(name, head + "void run() throws Exception {\n" + sample.group(1) + "}}");
        sources.add(errors(List.of(members), null).isEmpty() ? members : statements);
      }
    }
    assertThat(sources).hasSizeGreaterThan(20);
    assertThat(errors(sources, classes)).isEmpty();
  }

  @Test
  void everyLinkLeadsSomewhere() throws IOException {
    List<String> broken = new ArrayList<>();
    for (Path page : pages()) {
      for (MatchResult link : find(LINK, page)) {
        Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
        if (!Files.exists(target) || (link.group(2) != null && !hasAnchor(target, link.group(2)))) {
          broken.add(page.getFileName() + ": " + link.group());
        }
      }
    }
    assertThat(broken).isEmpty();
  }

  @Test
  void theManualNamesEveryPublicTypeAndMethod() throws IOException {
    Set<String> named = new HashSet<>();
    for (Path page : pages()) {
      for (MatchResult code : find(CODE, page)) {
        // A setting has one name in properties and in the builder: near.max-size, nearMaxSize.
        for (String word : code.group().toLowerCase(Locale.ROOT).split("[^\\w.-]+", -1)) {
          named.add(word.replaceAll("^molt\\.(redis\\.)?|[.-]", ""));
          named.addAll(List.of(word.split("\\.", -1)));
        }
      }
    }
    List<JavaClass> api =
        new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .importPackages("dev.molt")
                .stream()
                .filter(
                    type ->
                        type.getPackageName().matches("dev\\.molt(\\.spi|\\.spring)?")
                            && isPublic(type))
                .toList();

    assertThat(api).hasSizeGreaterThan(25);
    assertThat(api.stream().flatMap(ManualTest::names))
        .filteredOn(
            name -> !named.contains(name.replaceFirst(".*\\.", "").toLowerCase(Locale.ROOT)))
        .isEmpty();
  }

  /** Leaves out the methods that Java or Spring prescribe. */
  private static Stream<String> names(JavaClass type) {
    Set<String> inherited = new HashSet<>(Set.of("values", "valueOf"));
    Stream.concat(type.getAllRawSuperclasses().stream(), type.getAllRawInterfaces().stream())
        .flatMap(parent -> parent.getMethods().stream())
        .forEach(method -> inherited.add(method.getName()));
    return Stream.concat(
        Stream.of(type.getSimpleName()),
        type.getMethods().stream()
            .filter(method -> isPublic(method) && !inherited.contains(method.getName()))
            .map(method -> type.getSimpleName() + "." + method.getName()));
  }

  private static boolean isPublic(HasModifiers element) {
    return element.getModifiers().contains(JavaModifier.PUBLIC);
  }

  private static boolean hasAnchor(Path page, String anchor) throws IOException {
    return find(HEADING, page).stream()
        .map(heading -> heading.group(1).toLowerCase(Locale.ROOT))
        .anyMatch(title -> title.replaceAll("[^\\w -]", "").replace(' ', '-').equals(anchor));
  }

  private static JavaFileObject source(String name, String text) {
    return new SimpleJavaFileObject(
        URI.create("sample:///" + name + ".java"), JavaFileObject.Kind.SOURCE) {
      @Override
      public CharSequence getCharContent(boolean ignoreEncodingErrors) {
        return text;
      }
    };
  }

  /** Compiles into the folder, or only parses if there is none. */
  private static List<String> errors(List<JavaFileObject> sources, Path classes)
      throws IOException {
    DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
    List<String> options =
        classes == null
            ? List.of("-proc:none", "-cp", "")
            : List.of("-proc:none", "-d", classes.toString());
    JavacTask task =
        (JavacTask)
            ToolProvider.getSystemJavaCompiler().getTask(null, null, found, options, null, sources);
    if (classes == null) {
      task.parse();
    } else {
      task.generate();
    }
    return found.getDiagnostics().stream()
        .filter(diagnostic -> diagnostic.getKind() == Diagnostic.Kind.ERROR)
        .map(Object::toString)
        .toList();
  }
}
