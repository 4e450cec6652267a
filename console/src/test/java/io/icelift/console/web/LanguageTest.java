package io.icelift.console.web;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LanguageTest {
  private static final Pattern SAID = Pattern.compile("\\bsay\\(\\s*\"([^\"]+)\"");
  private static final Pattern PLACE = Pattern.compile("\\{\\d}");

  @Test
  void chineseHasJustTheTextsThatPagesSayWithTheirValues() throws IOException {
    Set<String> said = new HashSet<>();
    try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        SAID.matcher(Files.readString(file)).results().forEach(found -> said.add(found.group(1)));
      }
    }
    Map<String, String> chinese = Language.CHINESE.translations();

    assertThat(chinese.keySet()).containsExactlyInAnyOrderElementsOf(said);
    chinese.forEach(
        (english, translated) ->
            assertThat(places(translated)).as(english).isEqualTo(places(english)));
  }

  private static Set<String> places(String text) {
    return PLACE.matcher(text).results().map(MatchResult::group).collect(toSet());
  }
}
