package io.icelift.server.launch;

import io.icelift.lake.HadoopSettings;
import io.icelift.store.Submissions;
import java.io.IOException;
import java.util.Set;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;

/**
 * Kills the application that is tagged with a submission's key. It runs under spark-submit, and so
 * finds and logs in to YARN just as the submission did.
 */
public final class YarnKill {
  private YarnKill() {}

  public static void main(String[] unused) throws IOException, YarnException {
    Set<String> tags = Set.of(tagOf(System.getProperty(Submissions.KEY_PROPERTY)));
    YarnConfiguration hadoop = new YarnConfiguration(HadoopSettings.of(System.getProperties()));
    try (YarnClient yarn = YarnClient.createYarnClient()) {
      yarn.init(hadoop);
      yarn.start();
      for (ApplicationReport application : yarn.getApplications(null, null, tags)) {
        yarn.killApplication(application.getApplicationId(), "Stopped by Icelift.");
        // It holds the secrets, and the spark-submit that would have removed it is gone.
        Path staging =
            new Path(stagingHome(hadoop), ".sparkStaging/" + application.getApplicationId());
        staging.getFileSystem(hadoop).delete(staging, /* recursive= */ true);
      }
    }
  }

  private static Path stagingHome(YarnConfiguration hadoop) throws IOException {
    String directory = System.getProperty("spark.yarn.stagingDir");
    return directory == null
        ? FileSystem.get(hadoop).getHomeDirectory()
        : new Path(directory, UserGroupInformation.getCurrentUser().getShortUserName());
  }

  static String tagOf(String submissionKey) {
    return "icelift-" + submissionKey;
  }
}
