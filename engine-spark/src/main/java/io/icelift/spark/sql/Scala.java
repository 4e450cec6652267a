package io.icelift.spark.sql;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Scala's collections differ between 2.12 and 2.13; their iterators do not. */
final class Scala {
  private Scala() {}

  static <T> List<T> list(scala.collection.Iterable<? extends T> items) {
    List<T> list = new ArrayList<>();
    for (scala.collection.Iterator<? extends T> each = items.iterator(); each.hasNext(); ) {
      list.add(each.next());
    }
    return list;
  }

  /** Visits everything that a plan or expression holds, with the plans inside its expressions. */
  static void walk(Object root, Predicate<Object> visitAndDescend) {
    Deque<Object> pending = new ArrayDeque<>(List.of(root));
    while (!pending.isEmpty()) {
      Object next = pending.pop();
      if (next instanceof scala.collection.Iterable<?> items) {
        Scala.<Object>list(items).stream().filter(Objects::nonNull).forEach(pending::add);
      } else if (visitAndDescend.test(next) && next instanceof scala.Product product) {
        IntStream.range(0, product.productArity())
            .mapToObj(product::productElement)
            .filter(Objects::nonNull)
            .forEach(pending::add);
      }
    }
  }
}
