package io.icelift.trino.load;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icelift.column.ColumnRules;
import io.icelift.column.Mask;
import io.icelift.column.MaskKey;
import io.icelift.settings.TrinoSettings;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class MasksTest {
  @Test
  void aHashIsRefusedWithoutATableOfKeys() {
    ColumnRules rules =
        new ColumnRules(Map.of("a", Mask.HASH), new MaskKey("0123456789abcdef"), List.of());
    TrinoSettings plain = new TrinoSettings("jdbc:trino://trino", Map.of(), "scratch", List.of());
    Types.NestedField column = Types.NestedField.optional(1, "a", Types.StringType.get());

    assertThatThrownBy(() -> Masks.apply(rules, column, "a", plain))
        .hasMessageContainingAll("t_etl_v2_mask_key", "trino.mask_key_schema");
  }
}
