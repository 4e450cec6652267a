package io.icelift.run;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icelift.config.Datasources;
import io.icelift.config.MainRow;
import io.icelift.config.MainTask;
import io.icelift.config.SubRow;
import io.icelift.config.SubTaskParser;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class OrderingTest {
  private static final SubTaskParser PARSER =
      new SubTaskParser(
          MainTask.parse(new MainRow("m", null, null, null, null, null, null, null)).orElseThrow(),
          new Datasources(List.of()),
          Set.of());

  @Test
  void tiesGoBySortOrderThenCode() {
    assertThat(order(task("c", 1, "", "", ""), task("B", 2, "", "", ""), task("a", 2, "", "", "")))
        .containsExactly("c", "a", "B");
  }

  @Test
  void aReaderFollowsEveryWriter() {
    assertThat(
            order(
                task("read", 1, "", "t", "u"),
                task("w1", 2, "", "", "t"),
                task("w2", 3, "", "", "t"),
                task("free", 4, "", "", "")))
        .containsExactly("w1", "w2", "read", "free");
  }

  @Test
  void writersThatAlsoReadKeepTheirSortOrder() {
    assertThat(
            order(
                task("purge", 1, "", "t", "t"),
                task("load", 2, "", "", "t"),
                task("fix", 3, "", "t", "t")))
        .containsExactly("purge", "load", "fix");
  }

  @Test
  void aWriterWaitsForAnEarlierOneThatIsHeldUp() {
    assertThat(
            order(
                task("create", 1, "", "x", "t"),
                task("load", 2, "", "", "t"),
                task("x", 3, "", "", "x")))
        .containsExactly("x", "create", "load");
  }

  @Test
  void aDependencyOverridesOnlyTheTurnsThatItContradicts() {
    assertThat(
            order(
                task("a", 1, "x", "", "t"),
                task("b", 2, "", "", "t"),
                task("x", 3, "y", "", "u"),
                task("y", 4, "", "", "u")))
        .containsExactly("y", "x", "a", "b");
  }

  @Test
  void namesACycleAndNothingElse() {
    assertThatThrownBy(
            () ->
                order(
                    task("bystander", 0, "a", "", ""),
                    task("a", 1, "B", "", "t"),
                    task("b", 2, "", "t", "")))
        .hasMessageContaining("cycle: a depends on b; b reads t, which a writes. Remove");
    assertThatThrownBy(() -> order(task("a", 1, "a", "", "")))
        .hasMessageContaining("a depends on a.");
  }

  @Test
  @Timeout(20)
  void copesWithTheLargestTasks() {
    int count = MainTask.MOST_SUB_TASKS;
    SubTask[] reversed =
        IntStream.range(0, count)
            .mapToObj(i -> task("s" + i, i, "s" + (i + 1), "", "t"))
            .toArray(SubTask[]::new);
    assertThat(order(reversed)).startsWith("s9999", "s9998").endsWith("s0");
    SubTask[] dense =
        IntStream.range(0, count)
            .mapToObj(
                i -> i < count / 2 ? task("s" + i, i, "", "t", "") : task("s" + i, i, "", "", "t"))
            .toArray(SubTask[]::new);
    assertThat(order(dense)).startsWith("s5000").endsWith("s4999");
    assertThat(Node.graphOf(List.of(dense)).stream().mapToInt(node -> node.needs().size()).sum())
        .isEqualTo(count);
  }

  @Property(tries = 2000, seed = "1")
  void honoursEveryDependencyOrReportsARealCycle(@ForAll long seed) {
    Random random = new Random(seed);
    int count = 2 + random.nextInt(9);
    List<SubTask> tasks =
        IntStream.range(0, count)
            .mapToObj(
                i ->
                    task(
                        "s" + i,
                        random.nextInt(4),
                        pick(random, "s", 2 * count),
                        pick(random, "t", 12),
                        pick(random, "t", 5) + "," + pick(random, "t", 9)))
            .toList();
    List<SubTask> stuck = new ArrayList<>(tasks);
    for (int round = 0; round < count; round++) {
      List<SubTask> open = List.copyOf(stuck);
      stuck.removeIf(task -> open.stream().noneMatch(other -> needs(task, other)));
    }
    if (!stuck.isEmpty()) {
      assertThatThrownBy(() -> Ordering.of(tasks)).hasMessageContaining("cycle");
      return;
    }
    List<String> order = order(tasks.toArray(SubTask[]::new));
    assertThat(order).hasSize(count).doesNotHaveDuplicates();
    for (SubTask task : tasks) {
      assertThat(tasks)
          .filteredOn(other -> needs(task, other))
          .allMatch(other -> order.indexOf(other.code()) < order.indexOf(task.code()));
    }
  }

  private static boolean needs(SubTask task, SubTask other) {
    return task.config().dependsOn().contains(other.code())
        || task.reads().stream()
            .anyMatch(table -> other.writes().contains(table) && !task.writes().contains(table));
  }

  private static String pick(Random random, String prefix, int choices) {
    return prefix + random.nextInt(choices);
  }

  private static List<String> order(SubTask... tasks) {
    return Ordering.of(List.of(tasks)).stream()
        .filter(node -> node.task() != null)
        .map(Node::name)
        .toList();
  }

  private static SubTask task(
      String code, int sortOrder, String dependsOn, String reads, String writes) {
    SubRow row =
        new SubRow(
            code,
            "m",
            null,
            null,
            null,
            null,
            null,
            null,
            String.valueOf(sortOrder),
            dependsOn,
            null,
            null,
            null,
            null,
            null,
            null);
    return new SubTask(
        PARSER.parse(row).config(), null, List.of(), tables(reads), tables(writes), Set.of());
  }

  private static Set<String> tables(String list) {
    return Stream.of(list.split(",")).filter(name -> !name.isEmpty()).collect(toSet());
  }
}
