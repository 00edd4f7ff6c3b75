package io.github.pqtls.cli.text;

import java.io.PrintWriter;
import java.util.regex.Pattern;

/** Makes text from a server or a user safe to print. */
public final class Terminal {
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");
    private static final Pattern USER_INFO = Pattern.compile("(?<=://)\\S*@|(?<![^\\s'\"=])[^\\s'\"=:/]+:(?!//)\\S*@");
    private static final int LONGEST_QUOTE = 80;
    private static final int WIDTH = 100;

    private Terminal() {}

    /** Spells out control and formatting characters, which a terminal would obey. */
    public static String text(String raw) {
        return UNPRINTABLE
                .matcher(raw)
                .replaceAll(found -> String.format("<U+%04X>", found.group().codePointAt(0)));
    }

    public static String withoutPasswords(String text) {
        return USER_INFO.matcher(text).replaceAll("***@");
    }

    /** A value for an error message. */
    public static String quote(String raw) {
        String value = text(withoutPasswords(raw));
        return "\"" + (value.length() > LONGEST_QUOTE ? value.substring(0, LONGEST_QUOTE) + "..." : value) + "\"";
    }

    /** Prints wrapped text after a label, with its later lines indented as far. */
    public static void paragraph(PrintWriter out, String label, String text) {
        StringBuilder line = new StringBuilder(label);
        for (String word : text(text).split(" ", -1)) {
            if (line.length() > label.length() && line.length() + word.length() > WIDTH) {
                out.println(line.toString().stripTrailing());
                line = new StringBuilder(" ".repeat(label.length()));
            }
            line.append(word).append(' ');
        }
        out.println(line.toString().stripTrailing());
    }
}
