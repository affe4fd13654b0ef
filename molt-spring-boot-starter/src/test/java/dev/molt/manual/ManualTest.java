package dev.molt.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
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
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)$");

  private static List<Path> pages() throws IOException {
    try (Stream<Path> top = Files.list(Path.of(".."));
        Stream<Path> docs = Files.list(Path.of("../docs"))) {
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
