package io.icelift.console.html;

import j2html.tags.ContainerTag;

/**
 * An SVG element. Shapes are sized by attributes, as the content security policy allows no inline
 * style.
 */
public final class Svg extends ContainerTag<Svg> {
  private Svg(String name, String classes) {
    super(name);
    withCondClass(!classes.isEmpty(), classes);
  }

  public static Svg of(String name, String classes) {
    return new Svg(name, classes);
  }

  public static Svg canvas(String classes, int width, int height) {
    return of("svg", classes)
        .attr("viewBox", "0 0 " + width + " " + height)
        .attr("width", width)
        .attr("height", height);
  }

  public static Svg rect(String classes, double x, double y, double width, double height) {
    return of("rect", classes).set("x", x).set("y", y).set("width", width).set("height", height);
  }

  public static Svg line(String classes, double x1, double y1, double x2, double y2) {
    return of("line", classes).set("x1", x1).set("y1", y1).set("x2", x2).set("y2", y2);
  }

  public static Svg label(String classes, double x, double y, String words) {
    return of("text", classes).set("x", x).set("y", y).withText(words);
  }

  public static Svg link(String address, String tooltip) {
    return of("a", "").attr("href", address).with(of("title", "").withText(tooltip));
  }

  private Svg set(String name, double value) {
    return attr(name, Math.round(value * 10) / 10.0);
  }
}
