package io.icelift.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icelift.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SharedH2FileTest {
  @ParameterizedTest
  @CsvSource({".icelift, true, rwx------", "new, false, rwx------", "theirs, true, rwxr-xr-x"})
  void closesItsOwnDirectoryBeforeTheDatabaseOpens(
      String name, boolean exists, String expected, @TempDir Path parent) throws IOException {
    Path directory = parent.resolve(name);
    if (exists) {
      Files.setPosixFilePermissions(
          Files.createDirectory(directory), PosixFilePermissions.fromString("rwxr-xr-x"));
    }
    SharedH2File file =
        SharedH2File.of(Settings.embedded(directory).configDb().url()).orElseThrow();

    assertThatThrownBy(
            () ->
                file.open(
                    () -> {
                      throw new IllegalStateException("opening");
                    }))
        .hasMessage("opening");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(directory)))
        .isEqualTo(expected);
  }
}
