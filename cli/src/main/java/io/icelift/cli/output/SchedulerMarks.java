package io.icelift.cli.output;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * DolphinScheduler acts on what it finds in a task's output: it sets variables, and on a kill it
 * kills every YARN application that was named. Text that only quotes such a thing has one character
 * spelt out, as JSON would escape it.
 */
final class SchedulerMarks {
  private static final Pattern SET_VALUE = Pattern.compile("(?<=[$#])\\{(?=setValue\\()");
  private static final Pattern APPLICATION = Pattern.compile("application_(\\d+_\\d+)");

  private final Set<String> ownApplications = ConcurrentHashMap.newKeySet();
  private volatile boolean showsAllApplications;

  /** Asked only once an id turns up, as it takes a process. */
  private static final class Terminal {
    static final boolean IS_THERE = Screen.ofStandardError().isPresent();
  }

  void adopt(String applicationId) {
    ownApplications.add(applicationId);
  }

  void showAllApplications() {
    showsAllApplications = true;
  }

  String defuse(String text) {
    String withoutValues = SET_VALUE.matcher(text).replaceAll(Matcher.quoteReplacement("\\u007b"));
    return APPLICATION
        .matcher(withoutValues)
        .replaceAll(
            id ->
                showsAllApplications || ownApplications.contains(id.group()) || Terminal.IS_THERE
                    ? "$0"
                    : Matcher.quoteReplacement("application\\u005f") + "$1");
  }
}
