package io.icelift.cli.config;

import io.icelift.authoring.ConfigEditor;
import io.icelift.authoring.files.ConfigFile;
import io.icelift.authoring.files.ConfigImport;
import io.icelift.authoring.files.Format;
import io.icelift.cli.wiring.Invocation;
import io.icelift.cli.wiring.Workspace;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.store.ConfigStore;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "import",
    description =
        "Validate the rows of YAML, CSV or xlsx files, show the diff, and save all or none.")
final class ImportCommand extends AuthoringAction {
  @Parameters(arity = "1..*", paramLabel = "FILE", description = "As config export writes them.")
  List<Path> paths = new ArrayList<>();

  @Option(
      names = "--main",
      paramLabel = "MAIN",
      description = "The main task of a sheet's sub-tasks. It is created if it is missing.")
  @Nullable String mainCode;

  @Option(
      names = "--prune",
      description = "Delete the sub-tasks that the files lack, of the main tasks in them.")
  boolean prunes;

  @Option(names = "--revert", description = "Let the files take back edits, as an old export does.")
  boolean reverts;

  @Option(names = "--no-datasources", description = "Leave the datasources as they are.")
  boolean withoutDatasources;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "yaml or csv. Default: by each file's name.")
  @Nullable Format format;

  @Option(
      names = "--encoding",
      paramLabel = "CHARSET",
      description = "Of text files, such as GBK or windows-1252. Default: UTF-8.")
  @Nullable String encoding;

  @Mixin ExpectedVersion expected = new ExpectedVersion();

  @Mixin Saving saving = new Saving();

  ImportCommand(Invocation invocation) {
    super(invocation);
  }

  @Override
  public boolean startsAfresh() {
    return true;
  }

  @Override
  int run(Workspace workspace, ConfigStore store, ConfigEditor editor) {
    List<ConfigFile> files = new ArrayList<>();
    // One byte too many is enough to be refused.
    int room = ConfigFile.MOST_BYTES + 1;
    for (Path path : paths) {
      try (InputStream stream = Files.newInputStream(path)) {
        byte[] content = stream.readNBytes(room);
        room -= content.length;
        files.add(new ConfigFile(path.toString(), content));
      } catch (IOException e) {
        throw new IceliftException(
            Fault.USAGE,
            "Cannot read " + path + ". Check that it is a file, its path and its permissions.",
            e);
      }
    }
    return print(
        new ConfigImport(store, editor)
            .apply(
                new ConfigImport.Request(
                    files,
                    format,
                    charset(),
                    mainCode,
                    !withoutDatasources,
                    prunes,
                    reverts,
                    expected.version),
                saving.signature()));
  }

  private @Nullable Charset charset() {
    try {
      return encoding == null ? null : Charset.forName(encoding);
    } catch (IllegalArgumentException e) {
      throw new IceliftException(
          Fault.USAGE,
          "--encoding '"
              + encoding
              + "' is not known. Name one such as GBK, Big5, Shift_JIS or windows-1252.",
          e);
    }
  }
}
