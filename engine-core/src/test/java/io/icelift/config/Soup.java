package io.icelift.config;

import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;

/** Random text of a grammar's own pieces, which gets further into a parser than random letters. */
public final class Soup {
  private Soup() {}

  /** Takes the pieces with a ¦ between them. */
  public static Arbitrary<String> of(String pieces, int mostPieces) {
    return Arbitraries.of(pieces.split("¦", -1))
        .list()
        .ofMaxSize(mostPieces)
        .map(chosen -> String.join("", chosen));
  }
}
