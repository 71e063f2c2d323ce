import java.io.*;
import java.util.*;

public class Main {
    public static void main(String[] args) throws IOException {
        StringTokenizer tokens = new StringTokenizer(new String(System.in.readAllBytes()));
        PrintWriter out = new PrintWriter(new BufferedOutputStream(System.out));

        // Replace this with your solution. It prints the sum of the numbers it reads.
        long sum = 0;
        while (tokens.hasMoreTokens()) {
            String token = tokens.nextToken();
            if (token.matches("-?\\d+")) sum += Long.parseLong(token);
        }
        out.println(sum);

        out.flush();
    }
}
