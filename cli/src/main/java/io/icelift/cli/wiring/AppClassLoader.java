package io.icelift.cli.wiring;

import java.net.URL;
import java.net.URLClassLoader;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Loads the app jar and {@code --jars} as spark-submit does, parent first, but asks the parent only
 * once for each package that it lacks. Every miss there is a search through Spark's hundreds of
 * jars, and a run loads thousands of classes that none of them has.
 */
public final class AppClassLoader extends URLClassLoader {
  static {
    registerAsParallelCapable();
  }

  private final Set<String> ownPackages = ConcurrentHashMap.newKeySet();

  public AppClassLoader(URL[] jars, ClassLoader parent) {
    super(jars, parent);
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    String packageName = name.substring(0, name.lastIndexOf('.') + 1);
    if (ownPackages.contains(packageName)) {
      synchronized (getClassLoadingLock(name)) {
        try {
          Class<?> loaded = findLoadedClass(name);
          return loaded != null ? loaded : findClass(name);
        } catch (ClassNotFoundException notOurs) {
          // A package may be spread over both.
        }
      }
    }
    Class<?> found = super.loadClass(name, resolve);
    if (found.getClassLoader() == this) {
      ownPackages.add(packageName);
    }
    return found;
  }
}
