package io.icelift.server.privilege;

import io.icelift.config.Names;
import io.icelift.sql.Token;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * What an editor's SQL may call: built-in functions of the engines and the sources that only work
 * on their arguments. Any other may be code that somebody has installed.
 */
final class PlainFunctions {
  private static final String SYNTAX =
      """
      all and any array as asc between by case cast cube decimal desc distinct div else except
      exists filter from group grouping having ilike in insert intersect interval is join lateral
      like limit minus not numeric on or over partition pivot regexp rlike rollup row select set
      sets some then to try try_cast union unnest unpivot using values varbinary varchar when where xor
      bigint binary boolean char datetime double float int integer signed string time timestamptz
      """;
  private static final String TEXT =
      """
      ascii base64 bit_length btrim char_length character_length chr codepoint concat concat_ws
      contains conv convert crc32 decode elt encode ends_with endswith field find_in_set format
      format_number format_string from_base64 from_hex from_utf8 hash hex initcap instr lcase left
      length levenshtein locate lower lpad ltrim md5 mid normalize octet_length overlay parse_url
      position regexp_count regexp_extract regexp_extract_all regexp_instr regexp_like
      regexp_replace regexp_split regexp_substr repeat replace reverse right rpad rtrim sha sha1
      sha2 sha256 sha512 soundex space split split_part starts_with startswith strpos substr
      substring substring_index to_base64 to_char to_hex to_number to_utf8 translate trim ucase
      unbase64 unhex upper url_decode url_encode uuid bin_to_uuid uuid_to_bin xxhash64
      bin inet_aton inet_ntoa len strcmp string_to_array to_binary
      """;
  private static final String NUMBERS =
      """
      abs acos asin atan atan2 bround cbrt ceil ceiling coalesce cos degrees exp floor greatest if
      ifnull is_finite is_nan isnan isnotnull isnull least ln log log10 log2 mod nanvl nullif nvl
      nvl2 pi pmod pow power radians rand random round sign sin sqrt tan trunc truncate try_add
      try_divide try_multiply try_subtract try_to_number typeof width_bucket assert_true fail
      raise_error
      """;
  private static final String TIMES =
      """
      add_months adddate age at_timezone convert_timezone convert_tz curdate current_date
      current_timestamp date date_add date_diff date_format date_parse date_part date_sub
      date_trunc dateadd datediff day day_of_month day_of_week day_of_year dayofmonth dayofweek
      dayofyear extract format_datetime from_iso8601_date from_iso8601_timestamp from_unixtime
      from_utc_timestamp hour last_day last_day_of_month localtimestamp make_date make_interval
      make_timestamp minute month months_between next_day now parse_datetime quarter second
      str_to_date subdate sysdate timediff timestamp timestamp_micros timestamp_millis
      timestamp_seconds timestampadd timestampdiff timezone to_date to_days to_iso8601 to_timestamp
      to_timestamp_ntz to_unix_timestamp to_unixtime to_utc_timestamp try_to_timestamp unix_date
      unix_micros unix_millis unix_seconds unix_timestamp utc_date utc_timestamp week weekday
      weekofyear with_timezone year yearweek date_bin dayname monthname sec_to_time
      time_to_sec to_seconds
      """;
  private static final String GROUPS =
      """
      any_value approx_count_distinct approx_distinct approx_percentile arbitrary array_agg avg
      bit_and bit_or bit_xor bool_and bool_or collect_list collect_set corr count count_if
      cume_dist dense_rank every first first_value group_concat grouping_id lag last last_value lead
      listagg max max_by median min min_by mode nth_value ntile percent_rank percentile
      percentile_approx percentile_cont percentile_disc rank row_number stddev stddev_pop
      stddev_samp string_agg sum var_pop var_samp variance
      """;
  private static final String NESTED =
      """
      aggregate array_contains array_distinct array_except array_intersect array_join array_length
      array_max array_min array_position array_remove array_sort array_to_string array_union
      arrays_overlap arrays_zip cardinality element_at explode explode_outer flatten forall
      from_json get get_json_object inline json_array json_array_length json_contains json_extract
      json_extract_path_text json_extract_scalar json_format json_length json_object json_parse
      json_query json_tuple json_unquote json_valid json_value jsonb_array_length
      jsonb_extract_path_text jsonb_typeof map map_concat map_entries map_filter map_from_arrays
      map_from_entries map_keys map_values named_struct posexplode range reduce sequence size slice
      sort_array stack str_to_map struct to_json transform transform_keys transform_values
      try_element_at zip_with array_size json_array_get json_build_object json_keys json_type
      jsonb_build_object jsonb_exists to_jsonb
      """;
  private static final Set<String> KNOWN =
      Set.of(String.join("", SYNTAX, TEXT, NUMBERS, TIMES, GROUPS, NESTED).strip().split("\\s+"));

  /** A name after one of these is a table's, and the parentheses hold its columns. */
  private static final Set<String> BEFORE_A_TABLE = Set.of("INTO", "OVERWRITE", "AS", "WITH");

  private PlainFunctions() {}

  /** The first other function that the tokens call. */
  static Optional<String> otherIn(List<Token> all) {
    List<Token> tokens =
        all.stream()
            .filter(it -> it.kind() != Token.Kind.GAP && !it.text().startsWith("/*"))
            .toList();
    for (int i = 0; i + 1 < tokens.size(); i++) {
      Token name = tokens.get(i);
      if (!tokens.get(i + 1).is("(")
          || name.kind() == Token.Kind.SYMBOL
          || name.kind() == Token.Kind.STRING) {
        continue;
      }
      int first = i;
      while (first > 1 && tokens.get(first - 1).is(".")) {
        first -= 2;
      }
      boolean known =
          first == i && KNOWN.contains(Names.unquote(name.text()).toLowerCase(Locale.ROOT));
      if (!known && !namesTable(tokens, first)) {
        return Optional.of(name.text());
      }
    }
    return Optional.empty();
  }

  private static boolean namesTable(List<Token> tokens, int name) {
    return name > 0 && tokens.get(name - 1).isOneOf(BEFORE_A_TABLE);
  }
}
