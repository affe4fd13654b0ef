package dev.molt.torture;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import org.slf4j.LoggerFactory;
import org.springframework.boot.convert.DurationStyle;
import picocli.CommandLine;
import picocli.CommandLine.TypeConversionException;

/** What the two programs' command lines share. Exit code 1 is a finding, and 2 a failure to run. */
public final class Commands {
  private Commands() {}

  public static int run(Object command, String... args) {
    ((Logger) LoggerFactory.getLogger(org.slf4j.Logger.ROOT_LOGGER_NAME)).setLevel(Level.ERROR);
    return new CommandLine(command)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .registerConverter(Duration.class, Commands::duration)
        .setExitCodeExceptionMapper(failure -> 2)
        .execute(args);
  }

  static Duration duration(String text) {
    String clean = text.replaceAll("\\s", "").toLowerCase(Locale.ROOT);
    if (!clean.matches("0*[1-9]\\d{0,5}(ms|[smhd])?")) {
      throw new TypeConversionException("give a time such as 500ms, 90s, 20m or 8h");
    }
    return DurationStyle.SIMPLE.parse(clean, ChronoUnit.SECONDS);
  }
}
