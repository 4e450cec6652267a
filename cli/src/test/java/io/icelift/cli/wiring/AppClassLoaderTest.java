package io.icelift.cli.wiring;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class AppClassLoaderTest {
  private static final URL[] JARS = {
    CommandLine.class.getProtectionDomain().getCodeSource().getLocation()
  };

  @Test
  void prefersTheParentsCopyOfAClass() throws IOException, ClassNotFoundException {
    try (AppClassLoader loader = new AppClassLoader(JARS, getClass().getClassLoader())) {
      assertThat(loader.loadClass(CommandLine.class.getName())).isSameAs(CommandLine.class);
      assertThat(loader.loadClass(CommandLine.Option.class.getName()))
          .isSameAs(CommandLine.Option.class);
    }
  }

  @Test
  void asksTheParentOnceForAPackageThatItLacks() throws IOException, ClassNotFoundException {
    List<String> asked = new ArrayList<>();
    ClassLoader parent =
        new ClassLoader(ClassLoader.getPlatformClassLoader()) {
          @Override
          protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            asked.add(name);
            return name.equals("picocli.OnlyInTheParent")
                ? String.class
                : super.loadClass(name, resolve);
          }
        };
    try (AppClassLoader loader = new AppClassLoader(JARS, parent)) {
      assertThat(loader.loadClass("picocli.CommandLine").getClassLoader()).isSameAs(loader);
      assertThat(loader.loadClass("picocli.AutoComplete").getClassLoader()).isSameAs(loader);
      assertThat(loader.loadClass("picocli.OnlyInTheParent")).isSameAs(String.class);
    }
    assertThat(asked)
        .filteredOn(name -> name.startsWith("picocli."))
        .containsExactly("picocli.CommandLine", "picocli.OnlyInTheParent");
  }
}
