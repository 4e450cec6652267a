package io.icelift.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The pages fit together. */
class PagesTest {
  private static final Page ENGLISH = Page.of("README.md");
  private static final Page CHINESE = Page.of("README.zh-CN.md");

  @Test
  void everyRelativeLinkAndAnchorResolves() throws IOException {
    List<String> broken = new ArrayList<>();
    for (Page page : Page.all()) {
      page.links().stream()
          .filter(link -> !link.matches("https?://.*") && !resolves(page, link))
          .forEach(link -> broken.add(page + ": " + link));
    }
    assertThat(broken).isEmpty();
  }

  @Test
  void theReadmeListsEveryPageOfTheManual() throws IOException {
    assertThat(ENGLISH.section("## Manual").links())
        .containsAll(
            Page.all().stream().map(Page::toString).filter(it -> it.startsWith("docs/")).toList());
  }

  @Test
  void theChineseReadmeHasTheSameCommandsFiguresAndLinks() {
    assertThat(examples(CHINESE)).isEqualTo(examples(ENGLISH));
    assertThat(Page.code(CHINESE.prose()))
        .containsExactlyInAnyOrderElementsOf(Page.code(ENGLISH.prose()));
    assertThat(figures(CHINESE)).isEqualTo(figures(ENGLISH));
    assertThat(CHINESE.links())
        .map(link -> link.equals("README.md") ? "README.zh-CN.md" : link)
        .containsExactlyInAnyOrderElementsOf(ENGLISH.links());
  }

  private static boolean resolves(Page page, String link) {
    String[] parts = link.split("#", 2);
    Path target = parts[0].isEmpty() ? page.file() : page.file().resolveSibling(parts[0]);
    return Files.exists(target)
        && (parts.length == 1 || Page.read(target).anchors().contains(parts[1]));
  }

  /** Without the shell's comments, which are translated. */
  private static List<String> examples(Page page) {
    return page.blocks().stream()
        .map(block -> block.kind() + "\n" + block.text().replaceAll(" +# .*", ""))
        .toList();
  }

  /** In their order. Chinese counts in ten thousands: 600 万 is 6 M. */
  private static List<String> figures(Page page) {
    return page.find("(\\d+(?:[.,]\\d+)*(?: M\\b| 万)?)").stream()
        .map(figure -> figure.replace("00 万", " M"))
        .toList();
  }
}
