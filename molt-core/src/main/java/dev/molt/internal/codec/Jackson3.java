package dev.molt.internal.codec;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import java.lang.reflect.Type;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.cfg.MapperBuilder;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.type.TypeFactory;

/** JSON by Jackson 3, set up to write what {@link Jackson2} writes. */
final class Jackson3 implements Json {
  private final ObjectMapper mapper;

  /** Finds modules with {@code loader}, and classes that the JSON names with {@code guarded}. */
  Jackson3(ClassLoader loader, ClassLoader guarded) {
    mapper =
        JsonMapper.builder()
            .typeFactory(TypeFactory.createDefaultInstance().withClassLoader(guarded))
            .addModules(MapperBuilder.findModules(loader))
            .addModule(new SimpleModule().addAbstractTypeMapping(Set.class, LinkedHashSet.class))
            .changeDefaultVisibility(
                visible ->
                    visible
                        .withGetterVisibility(Visibility.NONE)
                        .withIsGetterVisibility(Visibility.NONE)
                        .withSetterVisibility(Visibility.NONE)
                        .withFieldVisibility(Visibility.ANY))
            .enable(MapperFeature.ALLOW_FINAL_FIELDS_AS_MUTATORS)
            .enable(DateTimeFeature.WRITE_DATES_WITH_ZONE_ID)
            .disable(DateTimeFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
            .disable(
                EnumFeature.READ_ENUMS_USING_TO_STRING, EnumFeature.WRITE_ENUMS_USING_TO_STRING)
            .build();
  }

  @Override
  public Type parameterized(Class<?> raw, List<Class<?>> arguments) {
    return mapper.getTypeFactory().constructParametricType(raw, arguments.toArray(Class<?>[]::new));
  }

  @Override
  public byte[] write(Object value, Type type) {
    return mapper.writerFor(mapper.constructType(type)).writeValueAsBytes(value);
  }

  @Override
  public Object read(byte[] bytes, int offset, int length, Type type) {
    return mapper.readValue(bytes, offset, length, mapper.constructType(type));
  }
}
