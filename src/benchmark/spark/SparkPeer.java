import java.io.IOException;
import org.apache.spark.sql.SparkSession;

/**
 * Spark as a peer of the benchmark, in one process that stays warm.
 *
 * <p>It first prints Spark's version. Each line of standard input is then a directory, a tab and a query with one
 * column. It writes the query's rows as lines to part files in that directory, and prints "done". An empty line asks for
 * a garbage collection, after which Spark deletes the shuffle files of earlier queries.
 */
final class SparkPeer {
    private SparkPeer() {}

    public static void main(String[] arguments) throws IOException {
        try (SparkSession spark = SparkSession.builder()
                .master("local[" + Runtime.getRuntime().availableProcessors() + "]")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.ui.enabled", false)
                .config("spark.log.level", "ERROR")
                .config("spark.sql.session.timeZone", "UTC")
                // Adaptive execution was slower than partitions of a fixed number, which have 16 MB each for 1 GB.
                .config("spark.sql.adaptive.enabled", false)
                .config("spark.sql.shuffle.partitions", 64)
                // Nothing crosses a network, so compression would only cost time.
                .config("spark.shuffle.compress", false)
                .config("spark.shuffle.spill.compress", false)
                .config("spark.shuffle.checksum.enabled", false)
                // The default file system computes a checksum file for each part.
                .config("spark.hadoop.fs.file.impl", "org.apache.hadoop.fs.RawLocalFileSystem")
                .getOrCreate()) {
            IO.println(spark.version());
            for (String line = IO.readln(); line != null; line = IO.readln()) {
                if (line.isEmpty()) {
                    System.gc();
                } else {
                    String[] request = line.split("\t", 2);
                    spark.sql(request[1]).write().text(request[0]);
                }
                IO.println("done");
            }
        }
    }
}
