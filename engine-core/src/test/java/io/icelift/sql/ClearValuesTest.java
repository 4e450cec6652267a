package io.icelift.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClearValuesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '~',
      textBlock =
          """
          SELECT *, n + 1, CAST(n AS int) FROM t WHERE phone <> '' AND (t.phone LIKE '1%' OR a / 2 > 1) #
          SELECT CAST(trim(t.mobile) AS varchar) || 'x' AS phone, CAST(n AS int) AS n FROM t #
          SELECT phone, count(phone) AS n, sum(IF(phone IS NULL, 1, 0)) FROM t GROUP BY phone ORDER BY n * 2 #
          WITH a AS (SELECT TRY_CAST(phone AS bigint) phone FROM t) SELECT * FROM a JOIN b USING (phone) #
          SELECT regexp_replace(phone, '[^0-9]', '') AS phone, year(phone) AS y, max_by(phone, ts) FROM t #
          length(phone) - 1 > 5 AND f('phone') #
          SELECT CAST(t."Phone" AS int) FROM t # phone
          SELECT lower(f(trim(phone))) FROM t # phone
          SELECT 1 / (coalesce(phone, 0)) FROM t # phone
          phone::int > 0 # phone
          SELECT CAST(mobile AS int) AS phone FROM t # mobile
          SELECT m phone FROM (SELECT a AS m FROM t WHERE f(a)) # a
          SELECT phone, date(p) FROM (SELECT phone, upper(phone) p FROM t) # p
          """)
  void findsWhatMayFailOnAValue(String sql, @Nullable String column) {
    assertThat(of(sql).atRisk()).isEqualTo(Optional.ofNullable(column));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          SELECT phone FROM target WHERE id NOT IN (SELECT id FROM lake.others) #
          SELECT * FROM target WHERE id > (SELECT count(*) * 2 FROM shop.users) #
          SELECT id FROM shop.users WHERE phone IS NULL # phone
          SELECT u.* FROM target t JOIN shop."Users" u USING (id) # *
          """)
  void findsReadingsOfTheClearTable(String sql, @Nullable String column) {
    assertThat(of(sql).readFrom(Set.of("users"))).isEqualTo(Optional.ofNullable(column));
  }

  private static ClearValues of(String sql) {
    return new ClearValues(sql, SqlSyntax.TRINO, Set.of("PHONE"));
  }
}
