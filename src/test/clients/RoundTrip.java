import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.openapitools.client.ApiClient;
import org.openapitools.client.ApiException;
import org.openapitools.client.api.DefaultApi;
import org.openapitools.client.model.Job;

/** Sorts through the generated Java client. GeneratedClientsIT makes the inputs and checks the results. */
record RoundTrip(DefaultApi api, Path inputs, Path results) {
    private static final List<String> BY = List.of("net price:number");

    public static void main(String[] arguments) throws Exception {
        DefaultApi api = new DefaultApi(new ApiClient().setBasePath(arguments[0]));
        new RoundTrip(api, Path.of(arguments[1]), Path.of(arguments[2])).run();
    }

    private void run() throws Exception {
        save("call", api.sort(input("table")).by(BY).execute());
        save("call.gz", api.sort(input("table")).by(BY).compress("gzip").execute());
        save("events", api.sort(input("events.gz")).by(List.of("n")).execute());

        Job job = api.submitJob().body(input("table")).by(BY).filename("Umsätze März.csv").execute();
        save("job", download(job.getId()));
        save("range", api.getResult(job.getId()).range("bytes=5-").execute());

        api.submitNamedJob("parts").by(BY).parts(2).execute();
        for (int part = 1; part <= 2; part++) {
            api.addPart("parts", part, input("part" + part)).execute();
        }
        save("parts", download("parts"));

        api.submitNamedJob("chained").by(BY).input(List.of("job:parts")).execute();
        save("chained", download("chained"));
        api.deleteJob("chained").execute();

        String report = api.listJobs().execute().getJobs().size() + " "
                + api.preview(input("table")).by(BY).whole(true).execute().getFormat() + " "
                + api.listStores().execute().getStores().getFirst().getName();
        api.deleteJob("parts").execute();
        try {
            api.getJob("parts").execute();
        } catch (ApiException refusal) {
            report += " " + refusal.getCode();
        }
        Files.writeString(results.resolve("report"), report);
    }

    private File download(String id) throws ApiException {
        if (api.getJob(id).wait("60s").execute().getState() != Job.StateEnum.SUCCEEDED) {
            throw new IllegalStateException("The job " + id + " has not succeeded.");
        }
        return api.getResult(id).execute();
    }

    private File input(String name) {
        return inputs.resolve(name).toFile();
    }

    private void save(String name, File download) throws IOException {
        Files.move(download.toPath(), results.resolve(name));
    }
}
