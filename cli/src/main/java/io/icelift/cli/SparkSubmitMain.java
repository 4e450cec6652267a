package io.icelift.cli;

import io.icelift.cli.wiring.AppClassLoader;
import io.icelift.cli.wiring.SubmittedCommand;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.net.URLClassLoader;

/** The main class of the app jar: {@code icelift run}, inside spark-submit. */
public final class SparkSubmitMain {
  private SparkSubmitMain() {}

  public static void main(String[] arguments) throws Throwable {
    // Not so with userClassPathFirst, or with the app jar on Spark's own class path.
    if (SparkSubmitMain.class.getClassLoader() instanceof URLClassLoader given
        && given.getClass().getSimpleName().equals("MutableURLClassLoader")) {
      // Never closed: Spark's shutdown hooks use it until the process ends.
      ClassLoader own = new AppClassLoader(given.getURLs(), given.getParent());
      Thread.currentThread().setContextClassLoader(own);
      MethodHandles.publicLookup()
          .findStatic(
              own.loadClass(SparkSubmitMain.class.getName()),
              "main",
              MethodType.methodType(void.class, String[].class))
          .invokeExact(arguments);
    } else {
      SubmittedCommand.run(RunCommand::new, arguments);
    }
  }
}
