import java.io.IOException;
import org.apache.spark.sql.SparkSession;

/**
 * Spark as a peer of the benchmark, in one process that stays warm.
 *
 * <p>It first prints Spark's version. Each line of standard input is then a directory, a number of partitions and a
 * query with one column, separated by tabs. It writes the query's rows as lines to part files in that directory, and
 * prints "done". An empty line asks for a garbage collection, after which Spark deletes its old shuffle files.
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
                // Adaptive execution was slower than a chosen number of partitions.
                .config("spark.sql.adaptive.enabled", false)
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
                    String[] request = line.split("\t", 3);
                    spark.conf().set("spark.sql.shuffle.partitions", request[1]);
                    spark.sql(request[2]).write().text(request[0]);
                }
                IO.println("done");
            }
        }
    }
}
