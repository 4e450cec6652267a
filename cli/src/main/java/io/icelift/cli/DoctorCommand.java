package io.icelift.cli;

import io.icelift.cli.doctor.Diagnosis;
import io.icelift.cli.doctor.Finding;
import io.icelift.cli.doctor.MachineChecks;
import io.icelift.cli.wiring.Action;
import io.icelift.cli.wiring.Invocation;
import io.icelift.cli.wiring.Workspace;
import io.icelift.config.Durations;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.settings.Settings;
import io.icelift.settings.SettingsFile;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "doctor",
    description = "Check the settings, connections, privileges, catalogs and Spark.")
final class DoctorCommand implements Action {
  private static final String SETTINGS = "settings";

  private final Invocation invocation;
  private final List<Finding> findings = new ArrayList<>();
  private final Set<String> brokenSections = new HashSet<>();

  @Parameters(
      paramLabel = "MAIN",
      arity = "0..1",
      description = "Check only this main task and its datasources. Default: all that are on.")
  @Nullable String mainCode;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description = "How long one check may take. Default: 10s.")
  String timeout = "10s";

  DoctorCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public int run() {
    Duration patience = patience();
    Workspace workspace = openSettings();
    findings.add(MachineChecks.java());
    findings.addAll(
        MachineChecks.spark(
            workspace == null || brokenSections.contains("spark")
                ? null
                : workspace.settings().spark(),
            System.getenv()));
    boolean badUsage = workspace == null || !brokenSections.isEmpty();
    if (workspace == null) {
      findings.add(Finding.skipped("databases, catalogs and tasks", "They need the settings."));
    } else if (isUnusedDefault(workspace.settings())) {
      findings.add(
          Finding.warning(
              "embedded default",
              "It has not been created yet. If you have settings, name them with --config or $ICELIFT_CONFIG. To try Icelift out, run icelift demo."));
      badUsage = mainCode != null;
    } else {
      Examination examination = new Examination(workspace, brokenSections, patience);
      findings.addAll(examination.findings(mainCode));
      badUsage |= examination.lacksTask();
    }
    Diagnosis diagnosis = new Diagnosis(findings);
    invocation.print(diagnosis, diagnosis::toString);
    if (badUsage) {
      return Fault.USAGE.exitStatus();
    }
    return diagnosis.count(Finding.Status.FAILED) == 0 ? 0 : 1;
  }

  /** Without logging in to Kerberos, which is a check of its own. */
  private @Nullable Workspace openSettings() {
    try {
      Workspace workspace = invocation.host().open(invocation.config());
      Settings settings = workspace.settings();
      findings.add(
          Finding.ok(
              SETTINGS,
              isEmbedded(settings)
                  ? "There is no settings file, so the embedded default in %s applies."
                      .formatted(settings.origin())
                  : "%s parses, and its secrets resolve. Jars: %d."
                      .formatted(settings.origin(), settings.jars().size())));
      return workspace;
    } catch (IceliftException e) {
      return openSoundSections(e);
    }
  }

  /** Null if not even the file's outline can be read. */
  private @Nullable Workspace openSoundSections(IceliftException failure) {
    try {
      return Workspace.of(
          SettingsFile.parse(
              SettingsFile.find(invocation.config()).orElseThrow(() -> failure),
              (section, refusal) -> {
                brokenSections.add(section);
                findings.add(Finding.failed(SETTINGS, refusal.getMessage()));
              }));
    } catch (IceliftException again) {
      findings.add(Finding.failed(SETTINGS, failure.getMessage()));
      return null;
    }
  }

  private static boolean isEmbedded(Settings settings) {
    return settings.origin().endsWith(Settings.EMBEDDED_DIRECTORY);
  }

  private static boolean isUnusedDefault(Settings settings) {
    return isEmbedded(settings) && Files.notExists(settings.origin().resolve("icelift.mv.db"));
  }

  private Duration patience() {
    try {
      return Durations.parsePositive(timeout);
    } catch (IllegalArgumentException e) {
      throw new IceliftException(Fault.USAGE, "--timeout '" + timeout + "': " + e.getMessage(), e);
    }
  }
}
