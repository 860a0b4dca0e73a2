import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.apache.hadoop.hive.metastore.ObjectStore;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;

/**
 * Stands in for AWS's Glue client for Hive, which needs a patched Hive. Hive's own store has the
 * databases, and gives one up only if the proxy lets the job's role call glue:GetDatabase on it.
 */
public class GlueGuardedStore extends ObjectStore {
    private static final HttpClient HTTP = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @Override
    public Database getDatabase(String name) throws NoSuchObjectException {
        String answer = askGlue(name);
        if (answer.contains("AccessDeniedException")) {
            // As with AWS's client, Spark gets an error that is not "no such database".
            throw new SecurityException(answer);
        }
        return super.getDatabase(name);
    }

    private String askGlue(String name) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(getConf().get("fs.s3a.endpoint")))
            .header("Authorization", "AWS4-HMAC-SHA256 Credential=dummy/20260101/eu-west-1/glue/aws4_request")
            .header("Content-Type", "application/x-amz-json-1.1")
            .header("X-Amz-Target", "AWSGlue.GetDatabase")
            .POST(HttpRequest.BodyPublishers.ofString("{\"Name\": \"" + name + "\"}"))
            .build();
        try {
            return HTTP.send(request, HttpResponse.BodyHandlers.ofString()).body();
        } catch (IOException | InterruptedException error) {
            throw new IllegalStateException(error);
        }
    }
}
