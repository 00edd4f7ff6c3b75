package clients;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** Makes one call for each argument of the form CLIENT=port, and prints how it went. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) throws InterruptedException {
        ExecutorService threads = Executors.newFixedThreadPool(4);
        for (String argument : arguments) {
            threads.execute(() -> System.out.println(argument + " " + outcome(argument.split("=", 2))));
        }
        threads.shutdown();
        System.exit(threads.awaitTermination(100, TimeUnit.SECONDS) ? 0 : 1);
    }

    private static String outcome(String[] call) {
        try {
            Client.valueOf(call[0]).call(Integer.parseInt(call[1]));
            return "worked";
        } catch (Throwable failure) {
            List<Throwable> causes = new ArrayList<>();
            for (Throwable cause = failure; cause != null && causes.size() < 10; cause = cause.getCause()) {
                causes.add(cause);
            }
            return "failed: " + causes.toString().replace('\n', ' ');
        }
    }
}
