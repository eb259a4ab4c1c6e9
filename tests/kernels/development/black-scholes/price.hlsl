// Prices a European call and put for each option.
StructuredBuffer<float> Spot;
StructuredBuffer<float> Strike;
StructuredBuffer<float> Years;
RWStructuredBuffer<float2> Prices;
cbuffer Market { uint n; float Rate; float Volatility; };

float NormalCdf(float d)
{
    float k = 1.0 / (1.0 + 0.2316419 * abs(d));
    float series = k * (0.3193815 + k * (-0.3565638 + k * (1.781478 + k * (-1.821256 + k * 1.330274))));
    float tail = 0.3989423 * exp(-0.5 * d * d) * series;
    return d > 0 ? 1.0 - tail : tail;
}

[numthreads(GROUP, 1, 1)]
void main(uint3 id : SV_DispatchThreadID)
{
    if (id.x >= n) return;
    float s = Spot[id.x], x = Strike[id.x], t = Years[id.x];
    float spread = Volatility * sqrt(t);
    float d1 = (log(s / x) + (Rate + 0.5 * Volatility * Volatility) * t) / spread;
    float discounted = x * exp(-Rate * t);
    float call = s * NormalCdf(d1) - discounted * NormalCdf(d1 - spread);
    Prices[id.x] = float2(call, call - s + discounted);
}
