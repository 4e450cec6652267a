package io.icelift.processors;

import io.icelift.EtlSubTaskConfig;
import io.icelift.IEngineSession;
import io.icelift.SubTaskProcessor;
import io.icelift.error.Problem;
import java.util.ArrayList;
import java.util.List;

/** Loads as General does, and insists on the option {@code mask}, so that losing it is noticed. */
public final class DesensitizeProcessor implements SubTaskProcessor {
  private final GeneralProcessor general = new GeneralProcessor();

  @Override
  public boolean match(EtlSubTaskConfig config) {
    return hasMask(config);
  }

  @Override
  public boolean appliesMasks() {
    return true;
  }

  @Override
  public List<Problem> validate(EtlSubTaskConfig config) {
    List<Problem> problems = new ArrayList<>(general.validate(config));
    if (!hasMask(config)) {
      problems.add(
          new Problem(
              "options.mask",
              null,
              "Desensitize needs the columns to mask, like mask: {mobile: phone, passport: hash}."));
    }
    return problems;
  }

  @Override
  public void execute(IEngineSession session, EtlSubTaskConfig config) {
    general.execute(session, config);
  }

  private static boolean hasMask(EtlSubTaskConfig config) {
    return !config.options().columnOptions().masks().isEmpty();
  }
}
