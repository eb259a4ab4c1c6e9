// Sums a power law of the great-circle distance to every mast, by two formulas.
StructuredBuffer<float2> places;
StructuredBuffer<float2> masts;
RWStructuredBuffer<float> strength;
cbuffer Sizes { uint n; };

float Falloff(float angle) { return pow(1 + 40 * angle, -2.3); }

[numthreads(128, 1, 1)]
void Haversine(uint i : SV_DispatchThreadID)
{
    if (i >= n) return;
    float2 here = places[i];
    float total = 0;
    for (int m = 0; m < 48; m++)
    {
        float2 s = sin(0.5 * (masts[m] - here));
        float h = saturate(s.x * s.x + cos(here.x) * cos(masts[m].x) * s.y * s.y);
        total += Falloff(2 * atan2(sqrt(h), sqrt(1 - h)));
    }
    strength[i] = total;
}

[numthreads(128, 1, 1)]
void CosineRule(uint i : SV_DispatchThreadID)
{
    if (i >= n) return;
    float2 here = places[i];
    float total = 0;
    for (int m = 0; m < 48; m++)
    {
        float2 mast = masts[m];
        float c = sin(here.x) * sin(mast.x) + cos(here.x) * cos(mast.x) * cos(mast.y - here.y);
        total += Falloff(acos(clamp(c, -1, 1)));
    }
    strength[i] = total;
}
