package io.icelift.lake;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CatalogsTest {
  @ParameterizedTest
  @CsvSource({
    "type, Hadoop, s3a://bucket/lake",
    "catalog-impl, org.apache.iceberg.hadoop.HadoopCatalog, OSS://bucket/lake"
  })
  void aHadoopCatalogOnAnObjectStoreIsRefusedUnopened(String key, String kind, String warehouse) {
    try (Catalogs catalogs =
        new Catalogs(
            Map.of("lake", Map.of(key, kind, "warehouse", warehouse)),
            () -> {
              throw new AssertionError("The catalog is being opened");
            },
            getClass().getClassLoader())) {
      assertThatThrownBy(() -> catalogs.get("lake"))
          .hasMessageContainingAll("Catalog lake", "object store", "lock-impl");
    }
  }
}
