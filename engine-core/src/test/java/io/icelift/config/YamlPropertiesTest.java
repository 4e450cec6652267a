package io.icelift.config;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icelift.config.YamlNodes.Limits;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.yaml.snakeyaml.nodes.ScalarNode;

class YamlPropertiesTest {
  @Property(seed = "1")
  void anyTextIsReadOrRefusedByLineWithoutQuotingIt(@ForAll("yaml") String text) {
    try {
      YamlNodes.document(text, Limits.USUAL);
    } catch (UnreadableYaml refusal) {
      assertThat(refusal).hasMessageMatching("line [1-9].*\\.").hasMessageNotContaining("hush");
    }
  }

  @Provide
  Arbitrary<String> yaml() {
    return Soup.of(
        "hush¦a: ¦- ¦? ¦\n¦\n  ¦\r\n¦ ¦\t¦[¦]¦{¦}¦,¦'¦\"¦\\¦\"\\U¦\"\\x¦FFFFFFFF¦|¦>9¦#¦&x ¦*x¦<<: ¦<<: {¦[]: ¦!¦!!¦!!merge ¦%¦%YAML 1.¦%TAG ¦---\n¦...\n¦\0¦\uFEFF¦\u0085¦\uD83E¦\uD83E\uDDCA",
        10);
  }

  /** The parser reads 1,024 characters at a time. */
  @Test
  void anEmojiIsReadWhereverItFalls() {
    for (int before = 1015; before < 1030; before++) {
      String text = "x".repeat(before) + "\uD83E\uDDCA".repeat(600);
      assertThat(YamlNodes.document(text, Limits.USUAL))
          .isInstanceOfSatisfying(
              ScalarNode.class, value -> assertThat(value.getValue()).isEqualTo(text));
    }
  }

  @Test
  void aliasesCannotTakeATextPastItsLimits() {
    assertRefused(chain(30, "{a: *%1$d, b: *%1$d}"), "aliases unfold into too much");
    assertRefused(chain(60, "[*%d]"), "50 levels of nesting");
    assertRefused("x\n".repeat(3 << 20), "limit of 4 MiB");
  }

  @Test
  void namesTheCause() {
    assertRefused("a: \"\\x", "Double the backslash");
    assertRefused(
        "a: 1\nb: \0", "line 2: not valid YAML, as it holds the control character U+0000");
    assertRefused("a: 1\n---\na: 2", "line 3: a second document");
    assertRefused("a: \"C:\\Users\\etl\"", "single quotes around the path");
  }

  @Test
  void aSecretIsTheSameHoweverItsFileIsSaved(@TempDir Path directory) throws IOException {
    Path file = directory.resolve("secret");
    String reference = "${file:" + file + "}";
    for (Charset encoding : List.of(UTF_8, UTF_16LE, UTF_16BE)) {
      Files.writeString(file, "\uFEFF pä ss \r\n \r\n", encoding);
      assertThat(SecretReferences.resolve(reference)).isEqualTo(" pä ss ");
    }
    Files.writeString(file, "pä", Charset.forName("windows-1252"));
    assertThatThrownBy(() -> SecretReferences.resolve(reference)).hasMessageContaining("not UTF-8");
    Files.write(file, new byte[2 << 20]);
    assertThatThrownBy(() -> SecretReferences.resolve(reference)).hasMessageContaining("limit");
  }

  private static String chain(int links, String link) {
    return IntStream.range(0, links)
        .mapToObj(i -> "- &" + (i + 1) + " " + link.formatted(i))
        .collect(joining("\n", "- &0 x\n", ""));
  }

  private static void assertRefused(String text, String cause) {
    assertThatThrownBy(() -> YamlNodes.document(text, Limits.USUAL))
        .isInstanceOf(UnreadableYaml.class)
        .hasMessageContaining(cause);
  }
}
