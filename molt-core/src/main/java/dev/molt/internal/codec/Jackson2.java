package dev.molt.internal.codec;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.type.TypeFactory;
import java.io.IOException;
import java.lang.reflect.Type;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** JSON by Jackson 2, set up to store fields and to keep zones and order. */
final class Jackson2 implements Json {
  private final ObjectMapper mapper;

  /** Finds modules with {@code loader}, and classes that the JSON names with {@code guarded}. */
  Jackson2(ClassLoader loader, ClassLoader guarded) {
    mapper =
        JsonMapper.builder()
            .typeFactory(TypeFactory.defaultInstance().withClassLoader(guarded))
            .addModules(ObjectMapper.findModules(loader))
            .addModule(new SimpleModule().addAbstractTypeMapping(Set.class, LinkedHashSet.class))
            .visibility(PropertyAccessor.GETTER, Visibility.NONE)
            .visibility(PropertyAccessor.IS_GETTER, Visibility.NONE)
            .visibility(PropertyAccessor.SETTER, Visibility.NONE)
            .visibility(PropertyAccessor.FIELD, Visibility.ANY)
            .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
            .disable(SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
            .enable(SerializationFeature.WRITE_DATES_WITH_ZONE_ID)
            .disable(DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();
  }

  @Override
  public Type parameterized(Class<?> raw, List<Class<?>> arguments) {
    return mapper.getTypeFactory().constructParametricType(raw, arguments.toArray(Class<?>[]::new));
  }

  @Override
  public byte[] write(Object value, Type type) throws IOException {
    return mapper.writerFor(mapper.constructType(type)).writeValueAsBytes(value);
  }

  @Override
  public Object read(byte[] bytes, int offset, int length, Type type) throws IOException {
    return mapper.readValue(bytes, offset, length, mapper.constructType(type));
  }
}
