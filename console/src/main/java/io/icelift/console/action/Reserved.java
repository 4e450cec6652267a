package io.icelift.console.action;

import static java.util.stream.Collectors.joining;

import io.icelift.authoring.Finding;
import io.icelift.config.MainRow;
import io.icelift.config.SubRow;
import io.icelift.server.privilege.EditorLimits;
import io.icelift.settings.ServerSettings.Role;
import io.icelift.settings.ServerSettings.Token;
import io.icelift.store.TaskVersion;
import io.javalin.http.ForbiddenResponse;
import java.util.List;

/** An editor asked for what takes an admin. */
public final class Reserved extends ForbiddenResponse {
  private static final long serialVersionUID = 1L;

  private final transient List<Finding> findings;

  private Reserved(List<Finding> findings) {
    super(findings.stream().map(Finding::message).collect(joining("\n")));
    this.findings = findings;
  }

  /** Throws unless the caller may turn the stored rows into these. */
  static void check(Token caller, TaskVersion stored, MainRow main, List<SubRow> subs) {
    if (caller.has(Role.ADMIN)) {
      return;
    }
    List<Finding> findings =
        EditorLimits.of(stored, main, subs).stream()
            .map(it -> new Finding(it.row(), it.column(), it.toString()))
            .toList();
    if (!findings.isEmpty()) {
      throw new Reserved(findings);
    }
  }

  public List<Finding> findings() {
    return findings;
  }
}
