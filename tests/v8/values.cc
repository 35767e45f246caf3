// values.cc: primitives, the tests and conversions of any value, and the builtin kinds of object.
#include "harness.h"

// clang-format off
#define PREDICATES(X) \
    X(Undefined) X(Null) X(NullOrUndefined) X(True) X(False) X(Name) X(String) X(Symbol) X(Function) \
    X(Array) X(Object) X(BigInt) X(Boolean) X(Number) X(External) X(Int32) X(Uint32) X(Date) \
    X(ArgumentsObject) X(BigIntObject) X(BooleanObject) X(NumberObject) X(StringObject) X(SymbolObject) \
    X(NativeError) X(RegExp) X(AsyncFunction) X(GeneratorFunction) X(GeneratorObject) X(Promise) X(Map) \
    X(Set) X(MapIterator) X(SetIterator) X(WeakMap) X(WeakSet) X(WeakRef) X(ArrayBuffer) \
    X(ArrayBufferView) X(TypedArray) X(Uint8Array) X(Uint8ClampedArray) X(Int32Array) X(Float16Array) \
    X(Float64Array) X(BigInt64Array) X(DataView) X(SharedArrayBuffer) X(Proxy) X(ModuleNamespaceObject)
// clang-format on

TEST(value_kinds)
{
    for (const char *source : {"undefined",
                               "null",
                               "true",
                               "false",
                               "''",
                               "Symbol()",
                               "1n",
                               "-1",
                               "2 ** 31",
                               "0.5 + 0.5",
                               "-0",
                               "({})",
                               "[]",
                               "() => {}",
                               "async () => {}",
                               "(function* () {})",
                               "(function* () {})()",
                               "new Date",
                               "(function () { return arguments; })()",
                               "Object(1n)",
                               "Object(true)",
                               "Object(1)",
                               "Object('')",
                               "Object(Symbol())",
                               "new TypeError",
                               "/a/",
                               "Promise.resolve()",
                               "new Map",
                               "new Set",
                               "new Map().keys()",
                               "new Set().keys()",
                               "new WeakMap",
                               "new WeakSet",
                               "new WeakRef({})",
                               "new ArrayBuffer",
                               "new SharedArrayBuffer",
                               "new Uint8Array",
                               "new Uint8ClampedArray",
                               "new Int32Array",
                               "new Float16Array",
                               "new Float64Array",
                               "new BigInt64Array",
                               "new DataView(new ArrayBuffer)",
                               "new Proxy([], {})",
                               "new Proxy(Object, {})"}) {
        Local<Value> value = run(source);
        Line line(source);
        line << value->TypeOf(isolate);
#define SHOW_IF_TRUE(name) \
    if (value->Is##name()) \
        line << #name;
        PREDICATES(SHOW_IF_TRUE)
    }
}

TEST(value_conversions)
{
    for (const char *source :
         {"'12'", "-1.5", "2 ** 32 + 5", "null", "7n", "Symbol('s')", "({ valueOf: () => 3 })", "1e300"}) {
        TryCatch caught(isolate);
        Local<Value> value = run(source);
        Line(source) << value->BooleanValue(isolate) << value->ToBoolean(isolate) << value->ToNumber(context)
                     << value->ToNumeric(context) << value->ToInteger(context) << value->ToInt32(context)
                     << value->ToUint32(context) << value->ToArrayIndex(context) << value->ToString(context)
                     << value->ToBigInt(context) << value->ToObject(context).IsEmpty()
                     << value->Int32Value(context) << value->Uint32Value(context)
                     << value->IntegerValue(context) << value->NumberValue(context).IsJust();
    }
    Local<Value> nan = run("NaN");
    Line("equality") << num(1)->Equals(context, str("1")) << num(1)->StrictEquals(str("1"))
                     << nan->StrictEquals(nan) << nan->SameValue(nan)
                     << str("ab")->StrictEquals(run("'a' + 'b'"))
                     << run("[]")->InstanceOf(context, run<Object>("Array"));
    Line("detail") << run("Symbol('s')")->ToDetailString(context)
                   << run("({ toString() { throw 1; } })")->ToDetailString(context).IsEmpty();
}

TEST(value_numbers)
{
    Line("numbers") << Number::New(isolate, 100.5) << Number::New(isolate, 3.0)->IsInt32()
                    << Number::New(isolate, 2.5)->Value()
                    << Integer::NewFromUnsigned(isolate, 4000000000U)->Value() << run<Int32>("-7")->Value()
                    << run<Uint32>("2 ** 31")->Value() << Boolean::New(isolate, true)->Value()
                    << True(isolate) << False(isolate) << Null(isolate) << Undefined(isolate);
    const uint64_t words[] = {1, 2};
    Local<BigInt> big = BigInt::NewFromWords(context, 1, 2, words).ToLocalChecked();
    uint64_t copy[3] = {};
    int sign = 0, count = 3;
    bool lossless = true;
    big->ToWordsArray(&sign, &count, copy);
    Line("bigint") << big << big->WordCount() << sign << count << copy[1] << big->Int64Value(&lossless)
                   << lossless << BigInt::NewFromUnsigned(isolate, UINT64_MAX)->Uint64Value(&lossless)
                   << lossless << BigInt::New(isolate, -5);
}

template <class Base, class Unit> class Resource : public Base
{
  public:
    Resource(const Unit *text, size_t length) : text_(text), length_(length) {}
    ~Resource() override { Line("resource disposed") << length_; }
    const Unit *data() const override { return text_; }
    size_t length() const override { return length_; }

  private:
    const Unit *text_;
    size_t length_;
};

TEST(value_strings)
{
    const uint16_t wide[] = {'a', 0x20AC, 0xD83D, 0xDE00, 0};
    Local<String> text = String::NewFromTwoByte(isolate, wide).ToLocalChecked();
    Local<String> latin =
        String::NewFromOneByte(isolate, reinterpret_cast<const uint8_t *>("\xE9t\xE9")).ToLocalChecked();
    Line("lengths") << text << text->Length() << text->Utf8LengthV2(isolate) << text->ContainsOnlyOneByte()
                    << latin << latin->IsOneByte() << String::Empty(isolate)->Length()
                    << String::Concat(isolate, text, latin)
                    << String::NewFromUtf8(isolate, "abcdef", NewStringType::kInternalized, 2)
                    << String::NewFromUtf8Literal(isolate, "a\0b")->Length()
                    << latin->StringEquals(str("\xC3\xA9t\xC3\xA9"));
    char utf8[8] = {};
    size_t read = 0;
    Line("utf8") << text->WriteUtf8V2(isolate, utf8, 7, String::WriteFlags::kNullTerminate, &read) << read
                 << utf8;
    uint16_t units[3] = {9, 9, 9};
    uint8_t bytes[2] = {};
    text->WriteV2(isolate, 1, 2, units, String::WriteFlags::kNullTerminate);
    latin->WriteOneByteV2(isolate, 1, 2, bytes);
    Line("units") << units[0] << units[1] << units[2] << bytes[0] << bytes[1];
    {
        String::ValueView view(isolate, text);
        Line("view") << view.length() << view.is_one_byte() << view.data16()[1];
    }
    Line("utf8 value") << String::Utf8Value(isolate, text).length()
                       << *String::Utf8Value(isolate, run("({ toString() { throw 1; } })"))
                       << *String::Utf8Value(isolate, Local<Value>());
    auto *resource = new Resource<String::ExternalOneByteStringResource, char>("text outside the heap", 21);
    Local<String> external = String::NewExternalOneByte(isolate, resource).ToLocalChecked();
    Line("external") << external << external->IsExternal() << external->IsExternalOneByte()
                     << external->IsExternalTwoByte()
                     << (external->GetExternalOneByteStringResource() == resource) << text->IsExternal();
}

TEST(value_symbols)
{
    Local<Symbol> unique = Symbol::New(isolate, str("s"));
    Line("symbols") << unique << Symbol::New(isolate)
                    << (Symbol::For(isolate, str("k")) == run("Symbol.for('k')"))
                    << (Symbol::ForApi(isolate, str("k")) == run("Symbol.for('k')"))
                    << (Symbol::ForApi(isolate, str("k")) == Symbol::ForApi(isolate, str("k")))
                    << Symbol::GetIterator(isolate) << Symbol::GetToStringTag(isolate)
                    << Symbol::GetAsyncDispose(isolate)
                    << (str("a")->GetIdentityHash() == str("a")->GetIdentityHash());
    Local<Private> key = Private::ForApi(isolate, str("hidden"));
    Local<Object> object = run<Object>("var o = Object.freeze({}); o");
    Line("private") << key->Name() << object->HasPrivate(context, key)
                    << object->SetPrivate(context, key, num(4))
                    << object->GetPrivate(context, Private::ForApi(isolate, str("hidden")))
                    << outcome("Reflect.ownKeys(o)")
                    << object->GetPrivate(context, Private::New(isolate, str("hidden")))
                    << object->DeletePrivate(context, key) << object->HasPrivate(context, key);
    static int target;
    Local<External> external = External::New(isolate, &target, kExternalPointerTypeTagDefault);
    Line("external") << external->IsExternal()
                     << (external->Value(kExternalPointerTypeTagDefault) == &target);
}

TEST(value_containers)
{
    Local<Value> items[] = {num(1), str("two")};
    Local<Array> array = Array::New(isolate, items, 2);
    Line("array") << array << array->Length() << Array::New(isolate, 3)->Length()
                  << Array::New(isolate, 3)->Has(context, 0);
    auto visit = [](uint32_t index, Local<Value> element, void *) {
        Line("element") << index << element->IsString();
        return Array::CallbackResult::kContinue;
    };
    bool has_visited = array->Iterate(context, visit, nullptr).IsJust();
    Line("visited") << has_visited;
    Local<Map> map = Map::New(isolate)
                         ->Set(context, str("a"), num(1))
                         .ToLocalChecked()
                         ->Set(context, num(2), array)
                         .ToLocalChecked();
    Line("map") << map->Size() << map->Get(context, str("a")) << map->Get(context, str("b"))
                << map->Has(context, num(2)) << map->AsArray() << map->Delete(context, num(2))
                << map->Delete(context, num(2));
    map->Clear();
    Local<Set> set =
        Set::New(isolate)->Add(context, num(1)).ToLocalChecked()->Add(context, num(1)).ToLocalChecked();
    Line("set") << map->Size() << set->Size() << set->Has(context, num(1)) << set->AsArray()
                << set->Delete(context, num(1));
}

TEST(value_time_zone_change)
{
    for (const char *zone : {"Asia/Tokyo", "UTC"}) {
        setenv("TZ", zone, true);
        isolate->DateTimeConfigurationChangeNotification(Isolate::TimeZoneDetection::kRedetect);
        Line("hours") << run("new Date(0).getHours()");
    }
}

TEST(value_builtin_objects)
{
    Local<Date> date = Date::New(context, 86400000.5).ToLocalChecked().As<Date>();
    Line("date") << date->ValueOf() << date->ToISOString();
    Local<RegExp> pattern =
        RegExp::New(context, str("a(/)"), RegExp::Flags(RegExp::kIgnoreCase | RegExp::kDotAll))
            .ToLocalChecked();
    Line("regexp") << pattern->GetSource() << pattern->GetFlags() << pattern->Exec(context, str("xA/"))
                   << pattern->Exec(context, str(""));
    Local<Proxy> proxy =
        Proxy::New(context, run<Object>("[1]"), run<Object>("({ get: () => 7 })")).ToLocalChecked();
    Line("proxy") << proxy->Get(context, 0) << proxy->GetTarget() << proxy->GetHandler()->IsObject()
                  << proxy->IsRevoked();
    proxy->Revoke();
    Line("revoked") << proxy->IsRevoked() << proxy->GetTarget();
    Line("wrappers") << NumberObject::New(isolate, 1.5).As<NumberObject>()->ValueOf()
                     << BooleanObject::New(isolate, true).As<BooleanObject>()->ValueOf()
                     << StringObject::New(isolate, str("s")).As<StringObject>()->ValueOf()
                     << BigIntObject::New(isolate, 3).As<BigIntObject>()->ValueOf()
                     << SymbolObject::New(isolate, Symbol::GetSplit(isolate)).As<SymbolObject>()->ValueOf();
    TryCatch caught(isolate);
    Line("json") << JSON::Parse(context, str("{\"a\":[1]}"))
                 << JSON::Stringify(context, run("[1]"), str("--"))
                 << JSON::Stringify(context, Undefined(isolate)) << JSON::Parse(context, str("{"))
                 << caught.HasCaught();
}

TEST(value_well_known_symbols)
{
    Line line("symbols");
    for (auto get : {Symbol::GetAsyncIterator, Symbol::GetDispose, Symbol::GetHasInstance,
                     Symbol::GetIsConcatSpreadable, Symbol::GetMatch, Symbol::GetReplace, Symbol::GetSearch,
                     Symbol::GetToPrimitive, Symbol::GetUnscopables})
        line << get(isolate);
}

TEST(value_wide_strings)
{
    static const uint16_t units[] = {0x3B1, 0x3B2, 0x3B3, 0x3B4, 0x3B5, 0x3B6, 0x3B7,
                                     0x3B8, 0x3B9, 0x3BA, 0x3BB, 0x3BC, 0x3BD, 0x3BE};
    auto *resource = new Resource<String::ExternalStringResource, uint16_t>(units, std::size(units));
    Local<String> external = String::NewExternalTwoByte(isolate, resource).ToLocalChecked();
    Line("external") << external << (external->GetExternalStringResource() == resource)
                     << external->IsExternalTwoByte();
    Line("others") << (run<String>("'in' + String(1)")->InternalizeString(isolate) ==
                       str("in1")->InternalizeString(isolate))
                   << run("({ valueOf: () => 2 })")->ToPrimitive(context) << Just(5).ToChecked()
                   << String::NewFromUtf8(isolate, "", NewStringType::kNormal, String::kMaxLength + 1);
}
