package io.icelift.run;

import io.icelift.EtlSubTaskConfig;
import io.icelift.SubTaskProcessor;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Problem;
import io.icelift.error.Suggestions;
import io.icelift.store.Codes;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the processor for a row. Each processor is created once. Thread-safe. */
public final class ProcessorRegistry {
  private static final String SUFFIX = "Processor";

  /** A processor, or else why there is none. */
  public sealed interface Resolution {
    record Found(SubTaskProcessor processor) implements Resolution {}

    record Refused(Problem problem) implements Resolution {}
  }

  private final SubTaskProcessor general;
  private final ClassLoader plugins;
  private final Map<String, SubTaskProcessor> builtIn;
  private final Map<String, SubTaskProcessor> byFoldedName = new HashMap<>();
  private final Map<String, Resolution> byClassName = new ConcurrentHashMap<>();
  private final List<SubTaskProcessor> registered = new ArrayList<>();

  /**
   * @param others the other built-in processors, by the names that rows call them
   * @param plugins sees the processors that rows name by class, and those listed in {@code
   *     META-INF/services}
   * @throws IceliftException of {@link Fault#USAGE} if a listed processor cannot be loaded: the
   *     rows that it would match must not go to General instead
   */
  public ProcessorRegistry(
      SubTaskProcessor general, Map<String, SubTaskProcessor> others, ClassLoader plugins) {
    this.general = general;
    this.plugins = plugins;
    this.builtIn = new HashMap<>(others);
    builtIn.put("General", general);
    builtIn.forEach(
        (name, processor) -> {
          byFoldedName.put(Codes.fold(name), processor);
          byFoldedName.put(Codes.fold(name + SUFFIX), processor);
          byClassName.put(processor.getClass().getName(), new Resolution.Found(processor));
        });
    try {
      for (SubTaskProcessor processor : ServiceLoader.load(SubTaskProcessor.class, plugins)) {
        if (byClassName.putIfAbsent(processor.getClass().getName(), new Resolution.Found(processor))
            == null) {
          registered.add(processor);
        }
      }
    } catch (ServiceConfigurationError | LinkageError e) {
      throw new IceliftException(
          Fault.USAGE,
          "A processor listed in META-INF/services cannot be loaded: "
              + Failures.describe(e)
              + ". Repair or remove its jar.",
          e);
    }
    registered.addAll(new TreeMap<>(others).values());
  }

  public Resolution resolve(EtlSubTaskConfig config) {
    String name = config.processor();
    if (name == null) {
      return match(config);
    }
    SubTaskProcessor known = byFoldedName.get(Codes.fold(name));
    return known != null
        ? new Resolution.Found(known)
        : byClassName.computeIfAbsent(name, this::load);
  }

  boolean isGeneral(EtlSubTaskConfig config) {
    return resolve(config).equals(new Resolution.Found(general));
  }

  boolean isBuiltIn(EtlSubTaskConfig config) {
    return resolve(config) instanceof Resolution.Found found
        && builtIn.containsValue(found.processor());
  }

  boolean isBuiltIn(SubTaskProcessor processor) {
    return builtIn.containsValue(processor);
  }

  boolean supportsDryRun(EtlSubTaskConfig config) {
    return resolve(config) instanceof Resolution.Found found && found.processor().supportsDryRun();
  }

  ClassLoader plugins() {
    return plugins;
  }

  private Resolution match(EtlSubTaskConfig config) {
    for (SubTaskProcessor processor : registered) {
      try {
        if (processor.match(config)) {
          return new Resolution.Found(processor);
        }
      } catch (Throwable e) {
        return refused(
            null,
            processor.getClass().getName()
                + " failed when asked to match this row: "
                + Failures.describe(e)
                + ". Repair it, or name a processor.");
      }
    }
    return new Resolution.Found(general);
  }

  private Resolution load(String name) {
    try {
      Class<?> type = Class.forName(name, false, plugins);
      if (!SubTaskProcessor.class.isAssignableFrom(type)) {
        return refused(
            name,
            "this class does not implement "
                + SubTaskProcessor.class.getName()
                + ". Name one that does.");
      }
      return new Resolution.Found(
          type.asSubclass(SubTaskProcessor.class).getConstructor().newInstance());
    } catch (ClassNotFoundException e) {
      List<String> known =
          Stream.concat(
                  builtIn.keySet().stream().flatMap(it -> Stream.of(it, it + SUFFIX)),
                  registered.stream()
                      .filter(it -> !builtIn.containsValue(it))
                      .map(it -> it.getClass().getName()))
              .toList();
      return refused(
          name,
          "neither a built-in processor nor a class. For a class, give its full name and add its jar to the jars setting or to --jars. "
              + Suggestions.forName(name, known));
    } catch (NoSuchMethodException | IllegalAccessException | InstantiationException e) {
      return refused(
          name,
          "this class cannot be created. Make it public and concrete, with a public constructor without arguments.");
    } catch (InvocationTargetException | Error e) {
      return refused(
          name,
          "this class failed to load: "
              + Failures.describe(e)
              + ". Repair it, or add the jars that it needs.");
    }
  }

  private static Resolution refused(@Nullable String name, String message) {
    return new Resolution.Refused(new Problem("processor", name, message));
  }
}
