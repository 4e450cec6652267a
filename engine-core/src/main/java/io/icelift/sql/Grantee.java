package io.icelift.sql;

/**
 * The account of a connection, for the GRANT statements that Icelift suggests and never runs.
 *
 * @param currentUser what {@link #QUERY} gives: on MySQL, user@host
 */
public record Grantee(SqlSyntax syntax, String currentUser) {
  public static final String QUERY = "SELECT CURRENT_USER";

  /** Takes what stands between GRANT and TO. */
  public String grant(String what) {
    int at = currentUser.lastIndexOf('@');
    String account =
        syntax == SqlSyntax.MYSQL && at >= 0
            ? syntax.quoteText(currentUser.substring(0, at))
                + "@"
                + syntax.quoteText(currentUser.substring(at + 1))
            : syntax.quoteName(currentUser);
    return "GRANT " + what + " TO " + account + ";";
  }
}
