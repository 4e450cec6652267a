package io.icelift.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Markdown page of the checkout, or a section of one. */
record Page(Path file, String text) {
  static final Path CHECKOUT = Path.of("..").toAbsolutePath().normalize();

  private static final Pattern FENCED = Pattern.compile("(?ms)^ *```([^\n]*)\n(.*?)^ *```$");
  private static final Pattern CODE = Pattern.compile("`([^`\n]+)`");

  /** A fenced block. Its kind is all that follows the opening fence, such as "yaml settings". */
  record Block(Page page, long line, String kind, String text) {
    @Override
    public String toString() {
      return page + ":" + line + " (" + kind + ")";
    }
  }

  static Page of(String name) {
    return read(CHECKOUT.resolve(name));
  }

  static Page read(Path file) {
    try {
      return new Page(file, Files.readString(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Those at the top, and those in {@code docs} and {@code examples}. */
  static List<Page> all() throws IOException {
    try (Stream<Path> top = Files.list(CHECKOUT);
        Stream<Path> docs = Files.walk(CHECKOUT.resolve("docs"));
        Stream<Path> examples = Files.walk(CHECKOUT.resolve("examples"))) {
      return Stream.concat(top, Stream.concat(docs, examples))
          .filter(file -> file.toString().endsWith(".md"))
          .sorted()
          .map(Page::read)
          .toList();
    }
  }

  /** What stands between backticks. */
  static List<String> code(String markdown) {
    return CODE.matcher(markdown).results().map(match -> match.group(1)).toList();
  }

  List<Block> blocks() {
    return FENCED
        .matcher(text)
        .results()
        .map(match -> new Block(this, lineOf(match), match.group(1), match.group(2)))
        .toList();
  }

  List<Block> blocks(String kind) {
    return blocks().stream().filter(block -> block.kind().equals(kind)).toList();
  }

  /** The text outside the fenced blocks. */
  String prose() {
    return FENCED.matcher(text).replaceAll("");
  }

  /** The first group of each match in the prose. */
  List<String> find(String regex) {
    return Pattern.compile(regex).matcher(prose()).results().map(it -> it.group(1)).toList();
  }

  /** The targets of links and images. */
  List<String> links() {
    return new Page(file, CODE.matcher(prose()).replaceAll("code")).find("]\\(([^)\\s]+)\\)");
  }

  /** The headings' anchors, as GitHub makes them. */
  Set<String> anchors() {
    Set<String> anchors = new HashSet<>();
    for (String heading : find("(?m)^#+ (.*)")) {
      String anchor =
          heading.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}_ -]", "").replace(' ', '-');
      String unique = anchor;
      for (int repeat = 1; !anchors.add(unique); repeat++) {
        unique = anchor + "-" + repeat;
      }
    }
    return anchors;
  }

  /** From a heading such as "## Keys" to the next of its level or a higher one. */
  Page section(String heading) {
    List<String> found =
        find(
            "(?ms)^%s\n(.*?)(?=^#{1,%d} |\\z)"
                .formatted(Pattern.quote(heading), heading.indexOf(' ')));
    assertThat(found).as("'%s' in %s", heading, this).hasSize(1);
    return new Page(file, found.get(0));
  }

  /** The cells of each row of the tables whose first column has this title. */
  List<List<String>> rows(String title) {
    return find("(?m)^\\| %s \\|.*\n\\|-.*\n((?:\\|.*\n)+)".formatted(Pattern.quote(title)))
        .stream()
        .flatMap(String::lines)
        .map(row -> Stream.of(row.split("(?<!\\\\)\\|", -1)).skip(1).map(String::strip).toList())
        .toList();
  }

  /** The names in the first column of those tables: {@code --sub} for {@code --sub SUB}. */
  List<String> names(String title) {
    return rows(title).stream()
        .flatMap(row -> code(row.get(0)).stream())
        .map(name -> name.replaceFirst(" .*", ""))
        .toList();
  }

  private long lineOf(MatchResult match) {
    return text.substring(0, match.start()).lines().count() + 1;
  }

  @Override
  public String toString() {
    return CHECKOUT.relativize(file).toString();
  }
}
