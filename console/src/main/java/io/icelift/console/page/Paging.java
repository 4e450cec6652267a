package io.icelift.console.page;

import static io.icelift.console.html.Ui.NOTHING;
import static io.icelift.console.html.Ui.box;
import static io.icelift.console.html.Ui.empty;
import static io.icelift.console.html.Ui.grid;
import static io.icelift.console.html.Ui.linkButton;
import static io.icelift.console.html.Ui.muted;
import static io.icelift.console.html.Ui.number;
import static j2html.TagCreator.each;
import static j2html.TagCreator.input;
import static java.util.Objects.requireNonNullElse;

import io.icelift.console.html.Links;
import io.icelift.console.web.Visit;
import io.icelift.store.Codes;
import j2html.tags.DomContent;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** A long list, searched by the field {@code q} and cut into pages by the field {@code page}. */
final class Paging<T> {
  private static final int SIZE = 100;

  private final Visit visit;
  private final List<T> found;
  private final int first;

  Paging(Visit visit, List<T> all, Function<T, String> words) {
    String sought = Codes.fold(visit.field("q"));
    String page = requireNonNullElse(visit.field("page"), "");
    this.visit = visit;
    this.found =
        sought.isEmpty()
            ? all
            : all.stream()
                .filter(it -> words.apply(it).toLowerCase(Locale.ROOT).contains(sought))
                .toList();
    int wanted = page.matches("[1-9]\\d{0,5}") ? Integer.parseInt(page) - 1 : 0;
    this.first = Math.min(wanted, Math.max(0, found.size() - 1) / SIZE) * SIZE;
  }

  List<T> found() {
    return found;
  }

  /**
   * As one types, it replaces the element with this id by that of the page with the search in it.
   */
  DomContent search(String address, String id) {
    return input()
        .withType("search")
        .withId("search")
        .withName("q")
        .withValue(requireNonNullElse(visit.field("q"), ""))
        .withPlaceholder(visit.say("Search"))
        .attr("aria-label", visit.say("Search"))
        .attr("hx-get", address)
        .attr("hx-trigger", "input changed delay:200ms")
        .attr("hx-sync", "this:replace")
        .attr("hx-target", "#" + id)
        .attr("hx-select", "#" + id)
        .attr("hx-swap", "outerHTML");
  }

  DomContent rows(String address, List<String> headings, Function<T, DomContent> row) {
    if (found.isEmpty()) {
      return empty(visit.say("Nothing matches"), visit.say("Try a shorter search."));
    }
    int end = Math.min(found.size(), first + SIZE);
    return each(
        grid(headings, found.subList(first, end).stream().map(row)),
        found.size() <= SIZE
            ? NOTHING
            : box(
                "pager",
                muted(
                    visit.say(
                        "{0}–{1} of {2}", number(first + 1L), number(end), number(found.size()))),
                first == 0
                    ? NOTHING
                    : linkButton(visit.say("Previous"), pageAt(address, first / SIZE)),
                end == found.size()
                    ? NOTHING
                    : linkButton(visit.say("Next"), pageAt(address, first / SIZE + 2))));
  }

  private String pageAt(String address, int page) {
    return address
        + (address.contains("?") ? "&" : "?")
        + Links.to("", "q", visit.field("q"), "page", page).substring(1);
  }
}
